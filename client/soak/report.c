#include "client/soak/report.h"

#include "client/soak/chaos.h"
#include "client/soak/guests.h"
#include "common/cli/json.h"
#include "common/cli/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void append_shell_word(Text *command, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    if (*word && !word[strspn(word, plain)]) {
        text_printf(command, "%s", word);
        return;
    }
    text_printf(command, "'");
    for (; *word; word++) text_append(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    text_printf(command, "'");
}

static void append_option(Text *command, const char *option, const char *value) {
    if (!value) return;
    text_printf(command, " %s", option);
    append_shell_word(command, value);
}

static Text repeating_command(const Plan *plan, const char *program) {
    Text command = {0};
    append_shell_word(&command, program);
    text_printf(&command, " --observers %u --seconds %.15g --seed %" PRIu64, plan->observers, plan->seconds,
                plan->seed);
    if (!plan->server)
        text_printf(&command, " --players %u --rate %.15g%s", plan->players, plan->rate_hz,
                    plan->chaos ? " --chaos" : "");
    append_option(&command, "--listen ", plan->listen);
    append_option(&command, "--server ", plan->server);
    append_option(&command, "--token-file ", plan->token_file);
    append_option(&command, plan->world && plan->world[0] == '-' ? "-- " : "", plan->world);
    return command;
}

static json_t *json_if_measured(double number) { return isnan(number) ? json_null() : json_of_number(number); }

static json_t *json_of_guests(const struct Guests *guests) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < guests->count; i++) {
        const Guest *guest = &guests->each[i];
        json_t *json = json_pack("{ss sb sI sI sI sI sI sb}", "host", guest->host, "websocket", guest->is_websocket,
                                 "connections", (json_int_t)guest->connections, "stalls", (json_int_t)guest->stalls,
                                 "cuts", (json_int_t)guest->cuts, "returns", (json_int_t)guest->returns, "bytes",
                                 (json_int_t)guest->bytes, "came_back", !guest->was_cut);
        if (!guest->is_websocket)
            json_object_update_new(json,
                                   json_pack("{sI sI sI}", "frames", (json_int_t)guest->frames, "snapshots",
                                             (json_int_t)guest->snapshots, "last_tick", (json_int_t)guest->last_tick));
        json_array_append_new(list, json);
    }
    return list;
}

static void print_guests(const struct Guests *guests) {
    if (!guests->count) puts("outside    no client came");
    for (uint32_t i = 0; i < guests->count; i++) {
        const Guest *guest = &guests->each[i];
        printf("outside    %s got %" PRIu64 " bytes", guest->host, guest->bytes);
        if (!guest->is_websocket)
            printf(", %" PRIu64 " frames (%" PRIu64 " snapshots) up to tick %" PRIu64, guest->frames, guest->snapshots,
                   guest->last_tick);
        printf("; %" PRIu64 " stalls; came back after %" PRIu64 " of %" PRIu64 " cuts\n", guest->stalls, guest->returns,
               guest->cuts);
    }
}

static void print_as_json(const Soak *soak, const char *repeat) {
    json_t *json = json_pack("{s:b, s:i, s:o, s:I}", "ok", !soak->failure[0], "observers", (int)soak->plan.observers,
                             "seconds", json_of_number(soak->ran_s), "seed", (json_int_t)soak->plan.seed);
#define X(name) json_object_set_new(json, #name, json_integer((json_int_t)soak->counts.name));
    SOAK_COUNTS(X)
#undef X
    json_object_set_new(json, "players", json_integer(soak->plan.players));
    if (soak->guests) json_object_set_new(json, "outside", json_of_guests(soak->guests));
    json_object_set_new(json, "ledger_error", json_of_number(soak->ledger_error));
    json_object_set_new(json, "delay_p50_ms", json_if_measured(delays_quantile_ms(&soak->delays, 0.5)));
    json_object_set_new(json, "delay_p99_ms", json_if_measured(delays_quantile_ms(&soak->delays, 0.99)));
    json_object_set_new(json, "memory_after_warm_up_bytes", json_if_measured(mean_of(soak->memory.after_warm_up)));
    json_object_set_new(json, "memory_at_end_bytes", json_if_measured(mean_of(soak->memory.at_end)));
    if (soak->chaos) {
        json_t *visits = json_object();
        for (unsigned kind = 0; kind < VISITOR_KIND_COUNT; kind++)
            json_object_set_new(visits, visitor_kind_names[kind], json_integer((json_int_t)soak->chaos->visits[kind]));
        json_object_set_new(json, "visits", visits);
    }
    if (soak->failure[0]) {
        json_object_set_new(json, "failure", json_of_text(soak->failure));
        json_object_set_new(json, "repeat", json_of_text(repeat));
    }
    print_json(json);
}

static void print_as_text(const Soak *soak) {
    const Counts *counts = &soak->counts;
    printf("observers  %u for %.1f s, seed %" PRIu64 "\n", soak->plan.observers, soak->ran_s, soak->plan.seed);
    printf("frames     %" PRIu64 " (%" PRIu64 " snapshots), %" PRIu64 " ticks skipped, %" PRIu64 " hash mismatches\n",
           counts->frames, counts->snapshots, counts->ticks_skipped, counts->hash_mismatches);
    printf("bytes      %" PRIu64 "\n", counts->bytes);
    if (soak->delays.total)
        printf("delay      p50 %.2f ms, p99 %.2f ms\n", delays_quantile_ms(&soak->delays, 0.5),
               delays_quantile_ms(&soak->delays, 0.99));
    printf("clones     %" PRIu64 " called, %" PRIu64 " refused\n", counts->clone_calls, counts->clone_refused);
    if (soak->commands)
        printf("commands   %" PRIu64 ", of which %" PRIu64 " refused\n", counts->commands, counts->commands_refused);
    if (soak->plan.players)
        printf("players    %u, with %" PRIu64 " keyed commands, %" PRIu64 " found applied once, and %" PRIu64
               " requests forbidden\n",
               soak->plan.players, counts->keyed_commands, counts->keyed_applied_once, counts->forbidden);
    printf("server     ledger error %.2g, %" PRIu64 " overruns, %" PRIu64 " resyncs\n", soak->ledger_error,
           counts->overruns, counts->resyncs);
    const double growth = memory_growth(&soak->memory);
    if (!isnan(growth))
        printf("memory     %.1f MB after warm-up, %.1f MB at the end (%+.1f%%%s)\n",
               mean_of(soak->memory.after_warm_up) / 1e6, mean_of(soak->memory.at_end) / 1e6, 100 * growth,
               soak->plan.seconds < MEMORY_JUDGED_FROM_S ? "; too short a run to judge" : "");
    if (soak->chaos) {
        printf("chaos      %" PRIu64 " kills, %" PRIu64 " rewinds", counts->kills, counts->rewinds);
        for (unsigned kind = 0; kind < VISITOR_KIND_COUNT; kind++)
            printf(", %" PRIu64 " %s", soak->chaos->visits[kind], visitor_kind_names[kind]);
        putchar('\n');
    }
    if (soak->guests) print_guests(soak->guests);
    print_line(stdout, soak->failure[0] ? STYLE_RED : STYLE_GREEN, "%s", soak->failure[0] ? "FAILED" : "passed");
}

void report(const Soak *soak, const char *program, bool as_json) {
    Text repeat = repeating_command(&soak->plan, program);
    if (as_json)
        print_as_json(soak, repeat.items);
    else
        print_as_text(soak);
    fflush(stdout);
    if (soak->failure[0]) {
        print_line(stderr, STYLE_RED, "atmos-soak: %s", soak->failure);
        print_line(stderr, STYLE_PLAIN, "To repeat it: %s", repeat.items);
    }
    list_free(&repeat);
}
