/* Linked into an instrumented program. It writes the record of stress/run/coverage.py.
 *
 * The compiler calls the `__sanitizer_cov` functions, and languages/native/instrument.py gives each
 * call the number of its site as a third argument. The state here is part of the program's memory,
 * so a host resets it between cases along with the rest.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/uio.h>

/* A site's number has EQUALITY added if it tests for that. instrument.py has the first two too. */
enum { MOST_SITES = 1 << 13, EQUALITY = MOST_SITES, PAIRS_PER_SITE = 4, MOST_PAIRS = 64 };

struct Pair {
    int64_t left, right;
};

static struct Site {
    uint64_t count;              /* of a block */
    uint8_t orders, pairs, rank; /* of a comparison; `orders` has a bit each for =, < and > */
} sites[MOST_SITES];
static struct Pair operands[MOST_SITES][PAIRS_PER_SITE];
static bool written;

extern const uint32_t stress_site_count;
bool stress_crashes_are_caught; /* by the in-process host, which then asks for the record */

void __sanitizer_cov_trace_pc(long unused, long unused_too, unsigned site) {
    (void)unused, (void)unused_too;
    sites[site].count++;
}

static bool holds(const struct Pair *pairs, unsigned count, struct Pair wanted) {
    while (count--)
        if (pairs[count].left == wanted.left && pairs[count].right == wanted.right)
            return true;
    return false;
}

static void compare(int64_t left, int64_t right, unsigned number) {
    struct Site *site = &sites[number % MOST_SITES];
    struct Pair *kept = operands[number % MOST_SITES], pair = {left, right};
    site->orders |= left == right ? 1 : left < right ? 2 : 4;
    if (site->pairs < PAIRS_PER_SITE && left != right && !holds(kept, site->pairs, pair)) {
        kept[site->pairs++ % PAIRS_PER_SITE] = pair;
        site->rank = number < EQUALITY;
    }
}

#define COMPARISONS(bytes, Type)                                                                   \
    void __sanitizer_cov_trace_cmp##bytes(Type left, Type right, unsigned site) {                  \
        compare(left, right, site);                                                                \
    }                                                                                              \
    void __sanitizer_cov_trace_const_cmp##bytes(Type constant, Type value, unsigned site) {        \
        compare(value, constant, site);                                                            \
    }

/* Unsigned, as a caller may extend a narrow argument with zeros. */
COMPARISONS(1, uint8_t)
COMPARISONS(2, uint16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)

/* `labels` has their number, their width in bits, and then the labels. A site keeps only a few
 * pairs, so the label that comes first varies with the value. */
void __sanitizer_cov_trace_switch(int64_t value, const int64_t *labels, unsigned site) {
    uint64_t count = (uint64_t)labels[0], first = (uint64_t)value * PAIRS_PER_SITE;
    for (uint64_t index = 0; index < count && index < PAIRS_PER_SITE; index++) {
        int64_t label = labels[2 + (first + index) % count];
        bool narrow = labels[1] == 32;
        compare(narrow ? (int32_t)value : value, narrow ? (int32_t)label : label, site + EQUALITY);
    }
    sites[site].orders = 0; /* each label has a block of its own */
}

/* Equality tests come first, and each site gives one pair before any gives a second. */
static uint32_t choose_pairs(struct Pair *chosen) {
    uint32_t count = 0;
    for (unsigned rank = 0; rank < 2; rank++)
        for (unsigned turn = 0; turn < PAIRS_PER_SITE; turn++)
            for (unsigned site = 0; site < stress_site_count && count < MOST_PAIRS; site++)
                if (turn < sites[site].pairs && sites[site].rank == rank &&
                    !holds(chosen, count, operands[site][turn]))
                    chosen[count++] = operands[site][turn];
    return count;
}

__attribute__((destructor(101))) void stress_write_coverage(void) {
    static uint32_t features[3 * MOST_SITES], points[MOST_SITES];
    struct Pair pairs[MOST_PAIRS];
    struct __attribute__((packed)) {
        char magic[8];
        uint32_t features, points, pairs;
    } head = {"\0covered", 0, 0, 0};
    if (written)
        return;
    written = true;
    for (uint32_t site = 0; site < stress_site_count; site++) {
        uint64_t count = sites[site].count;
        if (count) {
            uint32_t bucket = count < 4 ? (int)count : 65 - __builtin_clzll(count);
            points[head.points++] = site;
            features[head.features++] = site << 6 | bucket;
        } else {
            for (uint32_t order = 0; order < 3; order++)
                if (sites[site].orders >> order & 1)
                    features[head.features++] = site << 6 | order;
        }
    }
    head.pairs = choose_pairs(pairs);
    struct iovec parts[] = {{&head, sizeof head},
                            {features, head.features * sizeof *features},
                            {points, head.points * sizeof *points},
                            {pairs, head.pairs * sizeof *pairs}};
    written = writev(2, parts, 4) > 0;
}

/* Stands in for `_exit` and its kin, which run no destructors. */
void stress_exit(int status) {
    stress_write_coverage();
    _Exit(status);
}

static void on_crash(int number) {
    stress_write_coverage();
    raise(number);
}

__attribute__((constructor(101))) static void catch_crashes(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_NODEFER};
    if (!stress_crashes_are_caught)
        for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++)
            sigaction(crashes[index], &action, NULL);
}
