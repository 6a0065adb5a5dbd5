// Computes until it is stopped: templates, virtual calls and a lambda.
#include <algorithm>
#include <array>
#include <numeric>

namespace ledger {

struct Rule {
    virtual unsigned apply(unsigned amount) const = 0;
};

template <unsigned Rate> struct Tax : Rule {
    unsigned apply(unsigned amount) const override {
        return amount * Rate + (amount >> 7) + 1;
    }
};

class Book {
  public:
    __attribute__((noinline)) void post(const Rule &rule) {
        for (unsigned &amount : amounts)
            amount = rule.apply(amount + ++serial);
    }

    __attribute__((noinline)) unsigned balance() {
        std::sort(amounts.begin(), amounts.end(), [](unsigned a, unsigned b) { return a % 997 < b % 997; });
        return std::accumulate(amounts.begin(), amounts.end(), 0U);
    }

  private:
    std::array<unsigned, 512> amounts{};
    unsigned serial = 0;
};

__attribute__((noinline)) static unsigned close(Book &book, const Rule &rule) {
    for (int day = 0; day < 20; day++)
        book.post(rule);
    return book.balance() + 1;
}

} // namespace ledger

int main() {
    ledger::Book book;
    const ledger::Tax<21> full;
    const ledger::Tax<9> reduced;
    for (volatile unsigned total = 0;;)
        total = total % 2 ? ledger::close(book, full) : ledger::close(book, reduced);
}
