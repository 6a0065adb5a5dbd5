#include "query/compare/culprits.h"

#include "base/pool.h"
#include "query/compare/blame.h"
#include "query/compare/culprit_path.h"

#include <math.h>

enum { MOST_CULPRITS = 8, MOST_ROUNDS = 24, MOST_REJECTED = 48 };
/* Of the largest change in the same direction. */
#define LEAST_PART 0.1
#define LEAST_SCORE_OF_CALLER 1.5
/* Once the collector is known to have changed, its cause needs less proof than a culprit. */
#define LEAST_SCORE_OF_ALLOCATOR 3.0
#define MOST_UNCHARGED 0.25
#define MOST_OF_CALLEE 0.75

/* The stacks that have been charged to one function. */
struct account {
    uint32_t row; /* ROW_ALL for the collector */
    entry_lists entries;
    bool has_grown, has_shrunk;
};

struct search {
    struct ledger ledger;
    struct blame blame;
    VECTOR(struct account) accounts;
    id_vector is_rejected; /* by part */
    size_t rejected_count;
    double least[2];
    bool has_growth;
};

static struct change measure(const struct comparison *comparison, const entry_lists *entries) {
    struct change change = {0};
    for (size_t run = 0; run < entries->count; run++) {
        const struct filtered_run *filtered = &comparison->analysis->filtered_runs.items[run];
        int64_t sum = 0;
        for (size_t i = 0; i < entries->items[run].count; i++)
            sum += filtered_run_value(filtered, entries->items[run].items[i]);
        change_add_run(&change, run_divisors_of(comparison->scale, filtered), sum);
    }
    change_finish(&change, comparison->scale, comparison->factors, comparison->noise.runs);
    return change;
}

static int compare_ids(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void add_to_account(struct search *search, uint32_t row, const entry_lists *entries,
                           bool grew) {
    size_t index = 0;
    while (index < search->accounts.count && search->accounts.items[index].row != row)
        index++;
    if (index == search->accounts.count)
        VECTOR_PUSH(search->accounts, (struct account){.row = row});
    struct account *account = &search->accounts.items[index];
    account->has_grown |= grew;
    account->has_shrunk |= !grew;
    for (size_t run = 0; run < entries->count; run++) {
        if (run == account->entries.count)
            VECTOR_PUSH(account->entries, (id_vector){0});
        id_vector *all = &account->entries.items[run];
        const bool had_some = all->count > 0;
        for (size_t i = 0; i < entries->items[run].count; i++)
            VECTOR_PUSH(*all, entries->items[run].items[i]);
        if (had_some)
            VECTOR_SORT(*all, compare_ids);
    }
}

static void charge(struct search *search, uint32_t row, const entry_lists *entries, double amount) {
    add_to_account(search, row, entries, amount > 0);
    search->has_growth |= amount > 0;
    ledger_take(&search->ledger, entries);
    search->least[amount > 0] = fmax(search->least[amount > 0], LEAST_PART * fabs(amount));
}

/* Once a helper is known to have changed, the call that has most of that needs no proof of its own,
 * which a few unsteady runs could not give. */
static bool explains_callee(const struct comparison *comparison, const struct part *part,
                            const struct change *change) {
    const struct changed_row *callee =
        part->kind == PART_CALL ? comparison_find(comparison, part->callee) : NULL;
    if (!callee || changed_row_significance(callee) != SIGNIFICANCE_REAL)
        return false;
    const double whole = change_amount(&callee->costs[COST_TOTAL]);
    return whole != 0 && change_amount(change) / whole > MOST_OF_CALLEE;
}

/* False if no suspect is left. */
static bool charge_next(struct search *search) {
    const struct comparison *comparison = search->ledger.comparison;
    /* With a full list, only the largest growth is still wanted. */
    if (search->accounts.count >= MOST_CULPRITS) {
        search->least[0] = INFINITY;
        if (search->has_growth)
            return false;
    }
    id_vector suspects = blame_suspects(&search->blame, search->least, MOST_REJECTED + 1);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < suspects.count && search->rejected_count < MOST_REJECTED;
         i++) {
        if (*id_vector_slot(&search->is_rejected, suspects.items[i]))
            continue;
        const struct part part = search->ledger.parts.items[suspects.items[i]];
        entry_lists entries = ledger_entries(&search->ledger, suspects.items[i]);
        const struct change change = measure(comparison, &entries);
        is_found =
            noise_judge(&comparison->noise, &change, part_cost(&part)) != SIGNIFICANCE_NOISE ||
            explains_callee(comparison, &part, &change);
        if (is_found)
            charge(search, part.row, &entries, change_amount(&change));
        search->is_rejected.items[suspects.items[i]] = !is_found;
        search->rejected_count += !is_found;
        entry_lists_release(&entries);
    }
    VECTOR_RELEASE(suspects);
    return is_found;
}

/* The function that most of an account's change is called from. */
static uint32_t caller_of(const struct search *search, const struct account *account) {
    const struct change change = measure(search->ledger.comparison, &account->entries);
    struct culprit_path path =
        culprit_path_find(&search->ledger, account->row, &account->entries, change_amount(&change));
    const uint32_t caller =
        account->row && path.rows.count > 1 ? path.rows.items[path.rows.count - 2] : ROW_ALL;
    VECTOR_RELEASE(path.rows);
    return caller;
}

/* Whether it calls little that is not yet charged. Any two causes lie below a function that is most
 * of the program, so there its own code must have gone the same way. */
static bool moved_with_callees(const struct search *search, uint32_t row, bool grew,
                               double charged) {
    const struct comparison *comparison = search->ledger.comparison;
    const struct change owned =
        comparison_scale(comparison, ledger_part(&search->ledger, PART_OWNED, row)->raw);
    const struct change total =
        comparison_scale(comparison, ledger_part(&search->ledger, PART_TOTAL, row)->raw);
    bool has_moved =
        fmax(total.value[SIDE_BASE], total.value[SIDE_NEW]) + charged <
            comparison->whole.value[grew ? SIDE_NEW : SIDE_BASE] / 2 ||
        noise_score(&comparison->noise, owned.value) * (grew ? 1 : -1) > LEAST_SCORE_OF_CALLER;
    for (size_t i = 0; i < search->accounts.count; i++)
        has_moved |=
            search->accounts.items[i].row == row && search->accounts.items[i].has_grown == grew;
    return has_moved && total.value[SIDE_NEW] - owned.value[SIDE_NEW] < MOST_UNCHARGED * charged;
}

static void charge_total(struct search *search, uint32_t row, bool grew) {
    const struct part *total = ledger_part(&search->ledger, PART_TOTAL, row);
    entry_lists entries =
        ledger_entries(&search->ledger, (uint32_t)(total - search->ledger.parts.items));
    add_to_account(search, row, &entries, grew);
    ledger_take(&search->ledger, &entries);
    entry_lists_release(&entries);
}

/* Helpers that changed by different ratios are still one cause, if they are all that their caller
 * calls. */
static void merge_into_callers(struct search *search) {
    const size_t count = search->accounts.count;
    uint32_t *callers = allocate(count, sizeof *callers);
    for (size_t i = 0; i < count; i++)
        callers[i] = count > 1 ? caller_of(search, &search->accounts.items[i]) : ROW_ALL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t caller = callers[i];
        const bool grew = search->accounts.items[i].has_grown;
        id_vector helpers = {0};
        double charged = 0;
        for (uint32_t j = (uint32_t)i; caller && j < count; j++) {
            if (callers[j] != caller || search->accounts.items[j].has_grown != grew)
                continue;
            const struct change change =
                measure(search->ledger.comparison, &search->accounts.items[j].entries);
            charged += fmax(change.value[SIDE_BASE], change.value[SIDE_NEW]);
            VECTOR_PUSH(helpers, j);
        }
        if (helpers.count > 1 && moved_with_callees(search, caller, grew, charged)) {
            for (size_t j = 0; j < helpers.count; j++) {
                entry_lists entries = search->accounts.items[helpers.items[j]].entries;
                search->accounts.items[helpers.items[j]].entries = (entry_lists){0};
                add_to_account(search, caller, &entries, grew);
                entry_lists_release(&entries);
                callers[helpers.items[j]] = ROW_ALL;
            }
            charge_total(search, caller, grew);
        }
        VECTOR_RELEASE(helpers);
    }
    free(callers);
}

/* By row. It is read before anything is charged. */
static double *find_allocation_scores(const struct ledger *ledger, bool *has_allocators) {
    const uint32_t row_count = rows_count(&ledger->comparison->analysis->rows);
    double *scores = allocate_zeroed(row_count, sizeof *scores);
    for (uint32_t row = 0; row < row_count; row++) {
        const struct change change =
            comparison_scale(ledger->comparison, ledger_part(ledger, PART_ALLOCATION, row)->raw);
        if (!change.raw[SIDE_BASE] && !change.raw[SIDE_NEW])
            continue;
        *has_allocators = true;
        const double score = noise_score(&ledger->comparison->noise, change.value);
        if (fabs(score) > LEAST_SCORE_OF_ALLOCATOR ||
            noise_judge(&ledger->comparison->noise, &change, COST_SELF) != SIGNIFICANCE_NOISE)
            scores[row] = score;
    }
    return scores;
}

/* Where allocators leave no frames, as in V8, the other culprit is the best that can be said. */
static uint32_t find_allocator(const struct comparison *comparison, const culprit_vector *culprits,
                               const struct culprit *collector, const double *scores,
                               bool has_allocators) {
    const struct rows *rows = &comparison->analysis->rows;
    const double direction = change_amount(&collector->change) > 0 ? 1 : -1;
    uint32_t best = ROW_ALL;
    for (uint32_t row = 1; row < rows_count(rows); row++)
        best = direction * scores[row] > direction * scores[best] ? row : best;
    for (size_t i = 0; !best && !has_allocators && i < culprits->count; i++)
        if (!culprits->items[i].is_collector &&
            direction * change_amount(&culprits->items[i].change) > 0 &&
            rows_get(rows, culprits->items[i].row)->origin == ORIGIN_OWN)
            best = culprits->items[i].row;
    return best;
}

static int compare_culprits(const void *left, const void *right, void *context) {
    const double direction = *(const double *)context;
    const struct culprit *a = left;
    const struct culprit *b = right;
    const double a_amount = direction * change_amount(&a->change);
    const double b_amount = direction * change_amount(&b->change);
    const int order =
        a_amount < 0 && b_amount < 0 ? COMPARE(a_amount, b_amount) : COMPARE(b_amount, a_amount);
    return order ? order : COMPARE(a->row, b->row);
}

void culprits_order(culprit_vector *culprits, bool growth_first) {
    if (culprits->count)
        qsort_r(culprits->items, culprits->count, sizeof *culprits->items, compare_culprits,
                &(double){growth_first ? 1 : -1});
}

static int compare_sizes(const void *left, const void *right) {
    const struct culprit *a = left;
    const struct culprit *b = right;
    const int order = COMPARE(fabs(change_amount(&b->change)), fabs(change_amount(&a->change)));
    return order ? order : COMPARE(a->row, b->row);
}

/* The largest growth is kept whatever the others are, since the gate goes by it. */
static void keep_largest(culprit_vector *culprits) {
    VECTOR_SORT(*culprits, compare_sizes);
    double largest[2] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < culprits->count; i++) {
        const double amount = change_amount(&culprits->items[i].change);
        const bool is_first = largest[amount > 0] == 0;
        largest[amount > 0] = fmax(largest[amount > 0], fabs(amount));
        if (is_first && amount > 0 && kept == MOST_CULPRITS) {
            kept--;
            VECTOR_RELEASE(culprits->items[kept].path);
        }
        if ((is_first && amount > 0) ||
            (kept < MOST_CULPRITS && fabs(amount) >= LEAST_PART * fmax(largest[0], largest[1])))
            culprits->items[kept++] = culprits->items[i];
        else
            VECTOR_RELEASE(culprits->items[i].path);
    }
    culprits->count = kept;
}

static void describe(struct culprit *culprit, const struct ledger *ledger,
                     const entry_lists *entries) {
    const struct culprit_path path =
        culprit_path_find(ledger, culprit->row, entries, change_amount(&culprit->change));
    culprit->path = path.rows;
    culprit->cost = path.callee && path.callee == culprit->row ? COST_SELF : COST_TOTAL;
    culprit->hot_row = culprit->cost == COST_SELF ? ROW_ALL : path.callee;
    if (culprit->is_collector)
        culprit->row = VECTOR_LAST(path.rows);
}

static culprit_vector settle(struct search *search) {
    const struct comparison *comparison = search->ledger.comparison;
    culprit_vector culprits = {0};
    for (size_t i = 0; i < search->accounts.count; i++) {
        struct account *account = &search->accounts.items[i];
        struct culprit culprit = {account->row, measure(comparison, &account->entries),
                                  .is_collector = account->row == ROW_ALL};
        culprit.change.significance =
            !comparison->noise.is_testable && !comparison->noise.is_exact ? SIGNIFICANCE_UNTESTED
            : account->has_grown && account->has_shrunk
                ? noise_judge(&comparison->noise, &culprit.change, COST_SELF)
                : SIGNIFICANCE_REAL;
        if (change_stands_out(&culprit.change)) {
            describe(&culprit, &search->ledger, &account->entries);
            VECTOR_PUSH(culprits, culprit);
        }
        entry_lists_release(&account->entries);
    }
    keep_largest(&culprits);
    return culprits;
}

culprit_vector culprits_find(const struct comparison *comparison) {
    struct search search = {0};
    ledger_open(&search.ledger, comparison, NULL);
    bool *is_inlined = blame_find_inlined(&search.ledger);
    if (is_inlined) {
        ledger_close(&search.ledger);
        ledger_open(&search.ledger, comparison, is_inlined);
    }
    bool has_allocators = false;
    double *allocation_scores = find_allocation_scores(&search.ledger, &has_allocators);
    /* Less than this is what a scale's rounding leaves. */
    search.least[0] = search.least[1] = 1e-12 * fabs(comparison->whole.value[SIDE_BASE]);
    struct error cancelled;
    search.blame = blame_new(&search.ledger);
    for (size_t round = 0; round < MOST_ROUNDS && task_check(&cancelled) && charge_next(&search);)
        round++;
    blame_release(&search.blame);
    merge_into_callers(&search);
    culprit_vector culprits = settle(&search);
    for (size_t i = 0; i < culprits.count; i++)
        if (culprits.items[i].is_collector)
            culprits.items[i].allocator_row = find_allocator(
                comparison, &culprits, &culprits.items[i], allocation_scores, has_allocators);
    free(allocation_scores);
    free(is_inlined);
    VECTOR_RELEASE(search.accounts);
    VECTOR_RELEASE(search.is_rejected);
    ledger_close(&search.ledger);
    return culprits;
}

void culprits_release(culprit_vector *culprits) {
    for (size_t i = 0; i < culprits->count; i++)
        VECTOR_RELEASE(culprits->items[i].path);
    VECTOR_RELEASE(*culprits);
}

struct span culprit_name(const struct comparison *comparison, const struct culprit *culprit) {
    return culprit->is_collector ? SPAN(COLLECTOR_NAME)
                                 : rows_get(&comparison->analysis->rows, culprit->row)->name;
}
