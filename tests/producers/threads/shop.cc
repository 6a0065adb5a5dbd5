// Three threads wait for orders and one for stock, while the main thread joins the first.
#include <pthread.h>
#include <string>
#include <unistd.h>

namespace shop {
struct Till {
    __attribute__((noinline)) int operator()(const char *note, int (*done)(int)) const {
        pause();
        return done(*note);
    }
};

template <typename T> __attribute__((noinline)) void restock(T) {
    sleep(1000);
}
} // namespace shop

static int done(int status) {
    return status;
}

static void *take_orders(void *) {
    pthread_setname_np(pthread_self(), "till");
    shop::Till()("a (note) at x.c:1 from me", done);
    return nullptr;
}

static void *keep_stock(void *) {
    pthread_setname_np(pthread_self(), "stock room");
    shop::restock(std::pair<int, void (*)(int)>());
    return nullptr;
}

int main() {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], nullptr, i < 3 ? take_orders : keep_stock, nullptr);
    pthread_join(threads[0], nullptr);
}
