#include <array>

template <int N> constexpr long price() { return N + price<N - 1>(); }
template <> constexpr long price<0>() { return 0; }

long total(const std::array<long, 4> &counts) {
    long sum = 0;
    for (long count : counts)
        sum += count * price<12>();
    return sum;
}
