// One pass over the flows gives every holder's gains. Only the few that are listed have their routes traced.
//
// Unless a measure is asked for, speed is the share by which a holder's moles, temperature or mixture changed in the
// tick. Pipes hold little and would crowd out the rooms, so each sort has a list of its own.
#include "common/questions/why_base.h"

#include "common/questions/why_holder.h"
#include "common/questions/why_words.h"

#include <math.h>

enum { MOST_LISTED = 5 }; // of each sort
#define THINNEST_KPA 10.0 // a change in thinner gas counts as a share of this
#define LEAST_SHARE_A_TICK 1e-8

typedef struct {
    Holder holder;
    Gains gains;
} Account;

typedef struct {
    LIST(Account) list;
    IdMap by_holder;
} Accounts;

typedef struct {
    Holder holder;
    Trend trend;
    Measure measure;
    double speed;
} Candidate;

typedef struct {
    Candidate items[MOST_LISTED]; // fastest first
    uint32_t count, offered;
} Ranking;

// The network of a tank or a canister stands for it.
static bool is_listed(const World *world, Holder which) {
    if (holder_kind(which) != HOLDER_THING)
        return holder_kind(which) == HOLDER_ROOM || holder_kind(which) == HOLDER_PIPE;
    if (holder_index(which) >= world->things.slots) return false;
    const Thing *thing = thing_at(&world->things, holder_index(which));
    return thing->atmosphere != NO_ID && thing->pipes[PORT_OWN] == NO_ID;
}

static void add_flows(const World *world, const FlowList *flows, Accounts *accounts) {
    for (uint32_t i = 0; i < flows->count; i++) {
        const Holder ends[] = {flows->items[i].from, flows->items[i].to};
        for (size_t end = 0; end < COUNT_OF(ends); end++) {
            if (!is_listed(world, ends[end])) continue;
            uint32_t index = id_map_get(&accounts->by_holder, ends[end]);
            if (index == NO_ID) {
                index = accounts->list.count;
                list_push(&accounts->list, (Account){.holder = ends[end]});
                id_map_put(&accounts->by_holder, ends[end], index);
            }
            gains_add(&accounts->list.items[index].gains, &world->books, flows, &flows->items[i], ends[end]);
        }
    }
}

static double speed_in(const Trend *trend, Measure measure) {
    const double change = fabs(trend_change(trend, measure));
    if (change < least_worth_telling(measure)) return 0;
    const double thinnest_moles = THINNEST_KPA * trend->gas_l / (GAS_CONSTANT * ROOM_TEMPERATURE_K);
    const double moles = fmax(fmax(trend->moles, thinnest_moles), TRACE_MOLES);
    if (measure != MEASURE_HEAT) return change / moles;
    return trend->start_k > 0 ? fabs(trend->k_per_s) * TICK_SECONDS / trend->start_k * trend->moles / moles : 0;
}

static void choose_measure(Candidate *candidate, Measure asked) {
    const Trend *trend = &candidate->trend;
    const bool is_open_question = asked == MEASURE_MOLES;
    candidate->measure = is_open_question || asked == MEASURE_PRESSURE ? trend_pressure_measure(trend) : asked;
    candidate->speed = speed_in(trend, candidate->measure);
    const Measure species = trend_outstanding_species(trend);
    if (!is_open_question || speed_in(trend, species) <= candidate->speed) return;
    candidate->measure = species;
    candidate->speed = speed_in(trend, species);
}

static void offer(Ranking *ranking, const Candidate *candidate) {
    ranking->offered++;
    if (ranking->count == MOST_LISTED && ranking->items[MOST_LISTED - 1].speed >= candidate->speed) return;
    if (ranking->count < MOST_LISTED) ranking->count++;
    uint32_t slot = ranking->count - 1;
    for (; slot && ranking->items[slot - 1].speed < candidate->speed; slot--)
        ranking->items[slot] = ranking->items[slot - 1];
    ranking->items[slot] = *candidate;
}

static void rank(const Answer *answer, Ranking *rooms, Ranking *others) {
    Accounts accounts = {0};
    add_flows(answer->world, &answer->world->books.last_tick_flows, &accounts);
    add_flows(answer->world, &answer->world->books.flows, &accounts);
    for (uint32_t i = 0; i < accounts.list.count; i++) {
        const Account *account = &accounts.list.items[i];
        Candidate candidate = {.holder = account->holder,
                               .trend = trend_from_gains(answer->world, account->holder, &account->gains)};
        choose_measure(&candidate, answer->measure);
        if (candidate.speed < LEAST_SHARE_A_TICK) continue;
        offer(holder_kind(account->holder) == HOLDER_ROOM ? rooms : others, &candidate);
    }
    list_free(&accounts.list);
    id_map_free(&accounts.by_holder);
}

static FastChange describe(const Answer *answer, const Candidate *candidate) {
    FastChange change = {.kind = holder_kind_word(candidate->holder),
                         .of = measure_name(candidate->measure),
                         .kpa_per_s = candidate->trend.kpa_per_s,
                         .k_per_s = candidate->trend.k_per_s};
    Text text = {0};
    describe_holder(answer->world, candidate->holder, &text, NULL);
    change.target = keep_text(answer->arena, &text);
    text_printf(&text, "%s is ", change.target);
    append_change_and_route(answer->world, candidate->holder, &candidate->trend, candidate->measure, &text);
    change.text = keep_text(answer->arena, &text);
    list_free(&text);
    return change;
}

static void list_ranking(Answer *answer, const Ranking *ranking, const char *sort) {
    if (!ranking->count) {
        text_printf(&answer->text, "no %s changed in the last tick", sort);
        return;
    }
    text_printf(&answer->text, "changing fastest, by %s", sort);
    if (ranking->offered > ranking->count) text_printf(&answer->text, " (%u of %u)", ranking->count, ranking->offered);
    text_printf(&answer->text, ":");
    for (uint32_t i = 0; i < ranking->count; i++) {
        const FastChange change = describe(answer, &ranking->items[i]);
        answer->why->fastest[answer->why->fastest_count++] = change;
        text_printf(&answer->text, "\n  %s", change.text);
    }
}

void why_base(Answer *answer) {
    Why *why = answer->why;
    why->kind = "base";
    why->fastest = arena_allocate(answer->arena, sizeof(FastChange) * 2 * MOST_LISTED);
    if (!answer->world->tick) {
        why->cause = "no tick has run yet";
        text_printf(&answer->text, "%s, so it is too early to say what is changing", why->cause);
        return;
    }
    Ranking rooms = {0}, others = {0};
    rank(answer, &rooms, &others);
    list_ranking(answer, &rooms, "room");
    text_printf(&answer->text, "\n");
    list_ranking(answer, &others, "pipe network or vessel");
    why->cause = why->fastest_count ? why->fastest[0].text : "nothing changed in the last tick";
}
