#include <algorithm>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <vector>

int main() {
    __asm__ volatile("int3" ::: "memory");
    std::map<std::string, int> counts;
    std::vector<std::function<void()>> jobs;
    for (const char *word : {"pear", "fig", "a word too long to be kept in place", "fig"})
        jobs.push_back([&counts, word] { counts[word]++; });
    std::for_each(jobs.begin(), jobs.end(), [](auto &job) { job(); });
    std::ostringstream out;
    for (const auto &[word, count] : counts)
        out << word << count;
    __asm__ volatile("int3" ::: "memory");
    return out.str().empty();
}
