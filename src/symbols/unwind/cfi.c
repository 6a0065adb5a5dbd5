#include "symbols/unwind/cfi.h"

#include <dwarf.h>

#define CFI_SYMBOL(function) DYNAMIC_SYMBOL(struct cfi_api, function),
static const struct dynamic_symbol symbols[] = {CFI_FUNCTIONS(CFI_SYMBOL)};
static const struct dynamic_library libdw = {"libdw.so.1", "libdw1", symbols, COUNT_OF(symbols)};

bool cfi_api_load(struct cfi_api *api, struct error *error) {
    return dynamic_library_load(&libdw, api, error);
}

/* libdw gives every rule as an expression. The usual ones are short, and are in the caller's memory
 * or the frame's, so those must not be kept as expressions. */
static bool reduce(const Dwarf_Op *operations, size_t count, struct formula *formula) {
    const Dwarf_Op *first = &operations[0];
    if (count == 1 && (first->atom == DW_OP_bregx || first->atom == DW_OP_regx)) {
        formula->base = (uint16_t)first->number;
        formula->offset = first->atom == DW_OP_bregx ? (int64_t)first->number2 : 0;
        formula->is_address = false;
        return first->number < MOST_REGISTERS;
    }
    if (first->atom == DW_OP_call_frame_cfa &&
        (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst))) {
        formula->base = REGISTER_CFA;
        formula->offset = count == 2 ? (int64_t)operations[1].number : 0;
        return true;
    }
    formula->operations = operations;
    formula->operation_count = (uint32_t)count;
    return true;
}

static bool add_register(const struct cfi_api *api, Dwarf_Frame *frame,
                         const struct machine *machine, unsigned number, struct rule *rule) {
    Dwarf_Op room[3];
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (api->dwarf_frame_register(frame, (int)number, room, &operations, &count) != 0)
        return false;
    /* libdw also calls undefined some registers that a table leaves out because they are kept. */
    if (!count) {
        if (operations && number == rule->return_register)
            rule->kind = RULE_OUTERMOST;
        return true;
    }
    const bool is_value = count > 1 && operations[count - 1].atom == DW_OP_stack_value;
    struct formula formula = {.target = (uint8_t)number, .is_address = !is_value};
    if (!reduce(operations, count - is_value, &formula) || formula.operations == room)
        return false;
    const bool goes_without_saying =
        number == machine->sp && is_value && formula.base == REGISTER_CFA && !formula.offset;
    if (!goes_without_saying)
        rule->registers[rule->count++] = formula;
    return true;
}

static bool read_frame(const struct cfi_api *api, Dwarf_Frame *frame, const struct machine *machine,
                       struct rule *rule) {
    bool is_signal = false;
    const int return_register = api->dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (return_register < 0 || (unsigned)return_register >= machine->register_count)
        return false;
    *rule = (struct rule){.kind = is_signal ? RULE_SIGNAL : RULE_CALL,
                          .return_register = (uint16_t)return_register};
    for (unsigned number = 0; number < machine->register_count; number++)
        if (!add_register(api, frame, machine, number, rule))
            return false;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    return rule->kind == RULE_OUTERMOST || (api->dwarf_frame_cfa(frame, &operations, &count) == 0 &&
                                            count && reduce(operations, count, &rule->cfa));
}

bool cfi_find_rule(const struct cfi_api *api, Dwarf_CFI *table, const struct machine *machine,
                   uint64_t address, struct rule *rule) {
    Dwarf_Frame *frame = NULL;
    if (!table || api->dwarf_cfi_addrframe(table, address, &frame) != 0)
        return false;
    const bool is_usable = read_frame(api, frame, machine, rule);
    free(frame);
    return is_usable;
}
