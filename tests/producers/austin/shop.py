import time
def price():
    kept = [bytearray(b"x" * 300000) for _ in range(20)]
    return sum(i * i for i in range(300000))
def wait():
    time.sleep(0.04)
def main():
    price()
    wait()
main()
