// The instructions that reach every device of one prefab on the housing's cable network.
#include "common/ic10/commons.h"
#include "common/ic10/turn.h"
#include "common/things/logic.h"
#include "common/things/write_notices.h"

enum { BATCH_AVERAGE, BATCH_SUM, BATCH_MINIMUM, BATCH_MAXIMUM, BATCH_COUNT };

static Fault read_matches(Turn *turn, Matches matches, Field field, double mode, double *result) {
    double sum = 0, least = INFINITY, most = -INFINITY, count = 0;
    for (const Thing *device; (device = matches_take(turn->world, &matches)); turn->batch_visits++) {
        double value;
        if (!thing_read(turn->world, device, field, &value)) return FAULT_IncorrectLogicType;
        sum += value;
        count++;
        // As in the game, a NaN replaces the running value, and the next sample replaces the NaN.
        if (!(least <= value)) least = value;
        if (!(most >= value)) most = value;
    }
    switch (to_int32(mode)) {
    case BATCH_AVERAGE: *result = sum / count; break;
    case BATCH_SUM: *result = sum; break;
    case BATCH_MINIMUM: *result = least == INFINITY ? 0 : least; break;
    case BATCH_MAXIMUM: *result = most; break;
    case BATCH_COUNT: *result = count; break;
    default: *result = 0;
    }
    return FAULT_None;
}

static Fault write_matches(Turn *turn, Matches matches, Field field, double value) {
    for (Thing *device; (device = matches_take(turn->world, &matches)); turn->batch_visits++)
        if (!thing_write(turn->world, device, field, with_plain_nan(value))) return FAULT_IncorrectLogicType;
    return FAULT_None;
}

static void notice_no_match(const Turn *turn, int32_t prefab_hash, bool prefab_is_there) {
    static const char code[] = "empty_batch";
    if (!write_notice_is_new(turn->world, code, turn->housing)) return;
    const char *prefab = "that prefab";
    for (int kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        if (game_hash(thing_types[kind]->prefab) == prefab_hash) prefab = thing_types[kind]->prefab;
    chip_notice_add(turn->world, code,
                    "the batch matches nothing: cable network \"%s\" has no device of %s (hash %d)%s",
                    turn->world->cables.items[turn->housing->cable].name, prefab, prefab_hash,
                    prefab_is_there ? " with that label" : "");
}

static void notice_visits_spent(const Turn *turn) {
    static const char code[] = "batch_limit";
    if (!notice_is_new(&turn->world->notices, code, turn->housing->serial)) return;
    chip_notice_add(turn->world, code, "its batches have reached %d devices in one tick, so it goes on in the next",
                    BATCH_VISITS_PER_TICK);
}

Fault use_batch(Turn *turn, const Statement *statement, const Arguments *arguments) {
    const Operation operation = statement->operation;
    const uint32_t cable = turn->housing->cable;
    if (cable == NO_ID) return FAULT_DeviceListNull;
    // The numbers are the prefab, perhaps a name, perhaps a slot, the field, and last the mode or the value.
    const bool slots = operation >= DO_read_slots, named = arguments->count - slots == 4;
    const double selector = arguments->numbers[arguments->count - 2], last = arguments->numbers[arguments->count - 1];
    if (!slots && selector == FIELD_None && !(named && operation == DO_read_batch)) return FAULT_LogicTypeIsNone;

    const int32_t prefab_hash = to_int32(arguments->numbers[0]), name_hash = to_int32(arguments->numbers[1]);
    const Matches matches = matches_find(turn->world, cable, prefab_hash, named ? &name_hash : NULL);
    if (matches.at == NO_ID)
        notice_no_match(turn, prefab_hash, named && matches_find(turn->world, cable, prefab_hash, NULL).at != NO_ID);
    else if (slots)
        return operation == DO_read_slots ? FAULT_IncorrectLogicSlotType : FAULT_DeviceNotSlotWriteable;

    const Field field = field_of_number(selector);
    const Fault fault = arguments->result ? read_matches(turn, matches, field, last, arguments->result)
                                          : write_matches(turn, matches, field, last);
    if (turn->batch_visits >= BATCH_VISITS_PER_TICK) notice_visits_spent(turn);
    return fault;
}
