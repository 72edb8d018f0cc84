// A player has one request out at a time, and players_beat sends its next. A request that is lost to a kill is simply
// made again, except a keyed command, which the library itself sends again under the same key.
#include "client/soak/players.h"

#include "client/soak/observers.h"
#include "common/base/bounds.h"

#include <inttypes.h>
#include <string.h>

enum { COMMANDS_PER_CHECK = 16, ACTS_PER_PROBE = 10 };
#define LONGEST_REST_S 0.4

// A memory device, far from any base and on no cable.
#define BOARD "atmos-soak-board"

// With a request that is just past what the role allows.
static const struct {
    const char *name, *forbidden_method, *forbidden_arguments;
    bool sends_commands;
} roles[] = {
    {"player", "inject", "[\"cell/0/0/0\", \"air\"]", true},
    {"builder", "rewind", "[0]", true},
    {"observer", "set", "[\"" BOARD ".Setting\", 0]", false},
    {"admin", NULL, NULL, true},
};

typedef struct {
    Soak *soak;
    char name[MAX_NAME_BYTES];
    uint32_t role;
    AtmosClient *client; // NULL until it has a token
    bool is_waiting;
    double next_s;
    uint64_t acts, applied, checked;
} Player;

struct Players {
    bool has_board;
    Player each[];
};

static bool has_code(const AtmosError *error, ErrorCode code) {
    return error && strcmp(error->code, error_code_word(code)) == 0;
}

static void on_board(void *context, const AtmosValue *result, const AtmosError *error) {
    (void)result;
    Soak *soak = context;
    soak->players->has_board = true;
    if (error) soak_fail(soak, "the players' device could not be built: %s", error->message);
}

static void on_disconnect(void *context, const AtmosError *why, bool retrying) {
    const Player *player = context;
    if (!retrying || !player->soak->counts.kills)
        soak_fail(player->soak, "%s lost its connection: %s", player->name, why->message);
}

static void on_token(void *context, const AtmosValue *token, const AtmosError *error) {
    Player *player = context;
    Soak *soak = player->soak;
    if (error || token->kind != ATMOS_STRING) {
        soak_fail(soak, "%s could not be added: %s", player->name, error ? error->message : "no token came");
        return;
    }
    const AtmosOptions options = {
        .address = soak->address, .token = token->string, .listener.context = player, .on_disconnect = on_disconnect};
    player->client = atmos_connect(&soak->loop, &options, NULL);
}

void players_start(Soak *soak) {
    soak->players = allocate_zeroed(1, sizeof *soak->players + soak->plan.players * sizeof(Player));
    for (uint32_t i = 0; i < soak->plan.players; i++) {
        Player *player = &soak->players->each[i];
        *player = (Player){.soak = soak, .role = i % COUNT_OF(roles)};
        snprintf(player->name, sizeof player->name, "%s-%u", roles[player->role].name, i);
        const AtmosValue arguments[] = {atmos_string(player->name), atmos_string(roles[player->role].name)};
        atmos_call(soak->control, "add_user", arguments, COUNT_OF(arguments), on_token, player);
    }
    atmos_call_json(soak->control, "spawn",
                    "[{\"name\": \"" BOARD "\", \"type\": \"memory\", \"cable\": \"none\", \"at\": [-77, 77, -78]}]",
                    on_board, soak);
}

static void on_applied(void *context, const AtmosValue *result, const AtmosError *error) {
    (void)result;
    Player *player = context;
    player->is_waiting = false;
    player->applied++;
    player->soak->counts.keyed_commands++;
    if (error) soak_fail(player->soak, "a keyed command of %s failed: %s", player->name, error->message);
}

static void on_probed(void *context, const AtmosValue *result, const AtmosError *error) {
    (void)result;
    Player *player = context;
    player->is_waiting = false;
    if (has_code(error, ERROR_FORBIDDEN))
        player->soak->counts.forbidden++;
    else if (!has_code(error, ERROR_IO))
        soak_fail(player->soak, "%s was not forbidden to call %s", player->name, roles[player->role].forbidden_method);
}

// One more than is new, so that a repeat of the last that was checked shows too.
static uint64_t wanted_count(const Player *player) { return player->applied - player->checked + 1; }

static bool is_command_numbered(const AtmosValue *command, uint64_t number) {
    const AtmosValue *arguments = atmos_member(command, "arguments"), *outcome = atmos_member(command, "outcome");
    return arguments && arguments->count == 2 && arguments->items[1].number == (double)number && outcome &&
           outcome->kind == ATMOS_STRING && strcmp(outcome->string, "ok") == 0;
}

static void on_history(void *context, const AtmosValue *list, const AtmosError *error) {
    Player *player = context;
    player->is_waiting = false;
    if (has_code(error, ERROR_IO)) return;
    if (error || list->kind != ATMOS_LIST) {
        soak_fail(player->soak, "%s got no history: %s", player->name, error ? error->message : "it is no list");
        return;
    }
    const uint64_t first = player->checked ? player->checked : 1;
    bool is_right = list->count == player->applied - first + 1;
    for (uint32_t i = 0; is_right && i < list->count; i++) is_right = is_command_numbered(&list->items[i], first + i);
    if (!is_right)
        soak_fail(player->soak, "the history does not hold commands %" PRIu64 " to %" PRIu64 " of %s once each", first,
                  player->applied, player->name);
    player->soak->counts.keyed_applied_once += is_right ? player->applied - player->checked : 0;
    player->checked = player->applied;
}

static void check(Player *player) {
    char json[128];
    snprintf(json, sizeof json, "[{\"user\": \"%s\", \"limit\": %" PRIu64 "}]", player->name, wanted_count(player));
    atmos_call_json(player->client, "history", json, on_history, player);
    player->is_waiting = true;
}

static void act(Player *player, uint32_t number) {
    Random random = soak_random(player->soak, CHOICE_PLAYER, player->acts * MOST_PLAYERS + number);
    player->acts++;
    player->next_s = player->soak->ran_s + LONGEST_REST_S * random_unit(&random);
    player->is_waiting = true;
    const char *forbidden = roles[player->role].forbidden_method;
    if (!roles[player->role].sends_commands || (forbidden && player->acts % ACTS_PER_PROBE == 2)) {
        atmos_call_json(player->client, forbidden, roles[player->role].forbidden_arguments, on_probed, player);
        return;
    }
    const AtmosValue arguments[] = {atmos_string(BOARD ".Setting"), atmos_number((double)player->applied + 1)};
    atmos_call_once(player->client, "set", arguments, COUNT_OF(arguments), on_applied, player);
}

void players_beat(Soak *soak) {
    const bool is_running = soak->phase == PHASE_RUNNING;
    for (uint32_t i = 0; soak->players->has_board && i < soak->plan.players; i++) {
        Player *player = &soak->players->each[i];
        if (!player->client || player->is_waiting) continue;
        if (player->applied - player->checked >= (is_running ? COMMANDS_PER_CHECK : 1))
            check(player);
        else if (!player->acts || (is_running && soak->ran_s >= player->next_s))
            act(player, i);
    }
}

bool players_are_ready(const Soak *soak) {
    const AtmosReplica *world = observers_whole_world(soak);
    return soak->players->has_board && world && atmos_replica_find(world, BOARD);
}

bool players_are_done(const Soak *soak) {
    for (uint32_t i = 0; i < soak->plan.players; i++) {
        const Player *player = &soak->players->each[i];
        if (!player->acts || player->is_waiting || player->checked != player->applied) return false;
    }
    return true;
}

void players_close(Soak *soak) {
    for (uint32_t i = 0; i < soak->plan.players; i++)
        if (soak->players->each[i].client) atmos_close(soak->players->each[i].client);
}
