def checksum(times)
  total = i = 0
  while (i += 1) < times * 100_000
    total = (total * 31 + i) % 65_521
  end
  total
end

def compound(years)
  checksum(1)
  compound(years - 1) if years > 0
end

def close_books
  compound(5)
  checksum(6)
end
