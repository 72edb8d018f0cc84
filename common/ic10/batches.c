#include "common/ic10/batches.h"

#include "common/ic10/chip_caches.h"
#include "common/ic10/execution.h"
#include "common/ic10/slot_access.h"
#include "common/things/logic.h"
#include "common/things/write_notices.h"

void batch_totals_add(BatchTotals *totals, double value) {
    totals->count++;
    totals->sum += value;
    // As in the game, a NaN replaces the running value, and the next sample replaces the NaN.
    if (!(totals->least <= value)) totals->least = value;
    if (!(totals->most >= value)) totals->most = value;
}

double batch_result(const BatchTotals *totals, int32_t method) {
    switch (method) {
    case BATCH_AVERAGE: return totals->sum / totals->count;
    case BATCH_SUM: return totals->sum;
    case BATCH_MINIMUM: return totals->least == INFINITY ? 0 : totals->least;
    case BATCH_MAXIMUM: return totals->most;
    case BATCH_COUNT: return totals->count;
    default: return 0;
    }
}

static Fault read_matches(Execution *execution, Matches matches, Field field, double method, double *result) {
    BatchTotals totals = NO_BATCH_TOTALS;
    while (matches.at != NO_ID) {
        double value = 0;
        if (!thing_read_for_chip(execution->world, matches_take(execution->world, &matches), field, &value))
            return FAULT_IncorrectLogicType;
        batch_totals_add(&totals, value);
    }
    execution->batch_visits += totals.count;
    *result = batch_result(&totals, to_int32(method));
    return FAULT_None;
}

static Fault write_matches(Execution *execution, Matches matches, Field field, double value) {
    uint32_t count = 0;
    for (; matches.at != NO_ID; count++)
        if (!thing_write(execution->world, matches_take(execution->world, &matches), field, value))
            return FAULT_IncorrectLogicType;
    execution->batch_visits += count;
    return FAULT_None;
}

// The last three numbers are the slot, its field, and the method or the value.
static Fault use_slots(Execution *execution, Matches matches, const Arguments *arguments) {
    World *world = execution->world;
    const double *numbers = arguments->numbers + arguments->count - 3;
    BatchTotals totals = NO_BATCH_TOTALS;
    while (matches.at != NO_ID) {
        Thing *device = matches_take(world, &matches);
        double value = 0;
        const Fault fault = arguments->result ? chip_read_slot(world, device, numbers[0], numbers[1], &value)
                                              : chip_write_slot(world, device, numbers[0], numbers[1], numbers[2]);
        if (fault) return arguments->result ? FAULT_IncorrectLogicSlotType : fault;
        batch_totals_add(&totals, value);
    }
    execution->batch_visits += totals.count;
    if (arguments->result) *arguments->result = batch_result(&totals, to_int32(numbers[2]));
    return FAULT_None;
}

static void notice_no_match(const Execution *execution, int32_t prefab_hash, bool prefab_is_there) {
    static const char code[] = "empty_batch";
    if (!write_notice_is_new(execution->world, code, execution->housing)) return;
    const char *prefab = "that prefab";
    for (uint32_t i = 0; i < prefab_count; i++)
        if (game_hash(prefab_table[i].name) == prefab_hash) prefab = prefab_table[i].name;
    const TypeTable types = execution->world->types;
    for (ThingKind kind = THING_NONE + 1; kind < types.count; kind++)
        if (game_hash(types.rows[kind]->prefab) == prefab_hash) prefab = types.rows[kind]->prefab;
    chip_notice_add(execution->world, code,
                    "the batch matches nothing: cable network \"%s\" has no device of %s (hash %d)%s",
                    execution->world->cables.items[execution->housing->cable].name, prefab, prefab_hash,
                    prefab_is_there ? " with that label" : "");
}

static void notice_visits_spent(const Execution *execution) {
    static const char code[] = "batch_limit";
    if (!notice_is_new(execution->world, code, execution->housing->serial)) return;
    chip_notice_add(execution->world, code,
                    "its batches have reached %d devices in one tick, so it goes on in the next",
                    BATCH_VISITS_PER_TICK);
}

Fault use_batch(Execution *execution, const Statement *statement, const Arguments *arguments) {
    const Operation operation = statement->operation;
    const uint32_t cable = execution->housing->cable;
    if (cable == NO_ID) return FAULT_DeviceListNull;
    // The numbers are the prefab, perhaps a name, perhaps a slot, the field, and last the mode or the value.
    const bool slots = operation >= DO_read_slots, named = arguments->count - slots == 4;
    const double selector = arguments->numbers[arguments->count - 2], last = arguments->numbers[arguments->count - 1];
    if (!slots && selector == FIELD_None && !(named && operation == DO_read_batch)) return FAULT_LogicTypeIsNone;

    const int32_t prefab_hash = to_int32(arguments->numbers[0]), name_hash = to_int32(arguments->numbers[1]);
    const Matches matches = matches_find(execution->world, cable, prefab_hash, named ? &name_hash : NULL);
    if (matches.at == NO_ID)
        notice_no_match(execution, prefab_hash,
                        named && matches_find(execution->world, cable, prefab_hash, NULL).at != NO_ID);

    const Field field = field_of_number(selector);
    Fault fault = FAULT_None;
    if (slots)
        fault = use_slots(execution, matches, arguments);
    else if (arguments->result)
        fault = read_matches(execution, matches, field, last, arguments->result);
    else
        fault = write_matches(execution, matches, field, with_plain_nan(last));
    if (execution->batch_visits >= BATCH_VISITS_PER_TICK) notice_visits_spent(execution);
    return fault;
}
