#include "server/serve/metrics.h"

#include "common/questions/inspect.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const char *name, *help; // a name that ends in _total is a counter's
    double value;
} Metric;

static void write_head(Text *page, const char *name, const char *type, const char *help) {
    text_printf(page, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_metrics(Text *page, const Metric *metrics, size_t count) {
    for (const Metric *metric = metrics; metric < metrics + count; metric++) {
        const char *ending = strrchr(metric->name, '_');
        write_head(page, metric->name, strcmp(ending, "_total") == 0 ? "counter" : "gauge", metric->help);
        text_printf(page, "%s %.16g\n", metric->name, metric->value);
    }
}

static void write_histogram(Text *page, const char *name, const char *help, const Histogram *histogram) {
    write_head(page, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < COUNT_OF(histogram_bounds); i++) {
        count += histogram->counts[i];
        text_printf(page, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, seconds_of(histogram_bounds[i]), count);
    }
    count += histogram->counts[COUNT_OF(histogram_bounds)];
    text_printf(page, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.9f\n%s_count %" PRIu64 "\n", name, count, name,
                seconds_of(histogram->sum), name, count);
}

static void write_world(Server *server, Text *page) {
    World *world = server->world;
    const Ticker *ticker = &server->ticker;
    write_head(page, "atmosd_info", "gauge", "The server's version and the world's name.");
    text_printf(page, "atmosd_info{version=\"" ATMOS_VERSION "\",world=\"%s\"} 1\n", world->name); // only [A-Za-z0-9_-]
    const Metric metrics[] = {
        {"atmosd_tick", "The world's present tick.", (double)world->tick},
        {"atmosd_paused", "1 while paused.", ticker->paused},
        {"atmosd_rate_hertz", "The ticks a second that are wanted.", ticker->rate_hz},
        {"atmosd_tick_overruns_total", "Ticks that began when the next was already due.", (double)ticker->overruns},
        {"atmosd_ticks_skipped_total", "Beats of the cadence that were given up after a stall.",
         (double)ticker->skipped},
        {"atmosd_tick_lateness_max_seconds", "The latest that a tick has begun.", seconds_of(ticker->lateness.longest)},
        {"atmosd_cells", "Cells with an atmosphere.", world->cell_count},
        {"atmosd_things", "Things in the world.", world->things.count},
        {"atmosd_pool_members", "Members of the dense pool.", world->pool.members.count},
        {"atmosd_ledger_error_ratio", "The worst imbalance of any species, or of energy.", world_ledger_error(world)},
        {"atmosd_notices_total", "Notices that the world has raised.", (double)world->notices.last_id},
    };
    write_metrics(page, metrics, COUNT_OF(metrics));
    write_histogram(page, "atmosd_tick_duration_seconds", "How long a tick and its events take.", &ticker->durations);
    write_histogram(page, "atmosd_tick_lateness_seconds", "How long after its time a tick begins.", &ticker->lateness);

    static const char *const phases[PHASE_COUNT] = {
        [PHASE_GEOMETRY] = "geometry", [PHASE_MIXING] = "mixing", [PHASE_THERMO] = "thermodynamics",
        [PHASE_THINGS] = "things",     [PHASE_CHIPS] = "chips",   [PHASE_IDLE_CELLS] = "idle_cells"};
    write_head(page, "atmosd_tick_phase_seconds_total", "counter", "Time spent in each phase of a tick.");
    for (int phase = 0; phase <= PHASE_COUNT; phase++)
        text_printf(page, "atmosd_tick_phase_seconds_total{phase=\"%s\"} %.9f\n",
                    phase < PHASE_COUNT ? phases[phase] : "publish",
                    seconds_of(phase < PHASE_COUNT ? ticker->phase_spans[phase] : server->fanout.pass_span));
}

static void write_alarms(const Alarms *alarms, Text *page) {
    uint32_t standing[ALARM_CODE_COUNT] = {0};
    for (uint32_t i = 0; i < alarms->list.count; i++) standing[alarms->list.items[i].code]++;
    write_head(page, "atmosd_alarms", "gauge", "Alarms that stand.");
    for (AlarmCode code = 0; code < ALARM_CODE_COUNT; code++)
        text_printf(page, "atmosd_alarms{code=\"%s\"} %u\n", alarm_code_names[code], standing[code]);
    write_head(page, "atmosd_alarms_raised_total", "counter", "Alarms that have been raised.");
    for (AlarmCode code = 0; code < ALARM_CODE_COUNT; code++)
        text_printf(page, "atmosd_alarms_raised_total{code=\"%s\"} %" PRIu64 "\n", alarm_code_names[code],
                    alarms->raised_counts[code]);
}

enum { MOST_GAUGED = 200 }; // of each: rooms, pipe networks and cable networks

static uint32_t gauged(uint32_t count) { return count < MOST_GAUGED ? count : MOST_GAUGED; }

// A name needs no escaping, as it has only letters, digits, "_" and "-".
static void write_gauges(World *world, TargetKind kind, Text *page) {
    static const struct {
        TargetKind kind;
        Field field;
        const char *name, *help;
    } gauges[] = {
        {TARGET_ROOM, FIELD_Pressure, "atmosd_room_pressure_kpa", "A room's pressure."},
        {TARGET_ROOM, FIELD_Temperature, "atmosd_room_temperature_kelvin", "A room's temperature."},
        {TARGET_ROOM, FIELD_RatioOxygen, "atmosd_room_oxygen_ratio", "The share of oxygen in a room."},
        {TARGET_PIPE, FIELD_Pressure, "atmosd_pipe_pressure_kpa", "A pipe network's pressure."},
        {TARGET_PIPE, FIELD_Temperature, "atmosd_pipe_temperature_kelvin", "A pipe network's temperature."},
        {TARGET_CABLE, FIELD_Demand, "atmosd_cable_demand_watts", "What is drawn from a cable network."},
        {TARGET_CABLE, FIELD_PowerPotential, "atmosd_cable_potential_watts", "What is on offer to a cable network."},
    };
    const uint32_t count = kind == TARGET_ROOM   ? world->rooms.count
                           : kind == TARGET_PIPE ? world->pipes.count
                                                 : world->cables.count;
    const char *label = kind == TARGET_ROOM ? "room" : "network";
    for (size_t row = 0; row < COUNT_OF(gauges); row++) {
        if (gauges[row].kind != kind) continue;
        write_head(page, gauges[row].name, "gauge", gauges[row].help);
        for (uint32_t index = 0; index < gauged(count); index++) {
            double value = 0;
            if (!target_get(world, (Target){.kind = kind, .index = index}, gauges[row].field, &value, NULL)) continue;
            const char *name = kind == TARGET_ROOM   ? world->rooms.items[index].name
                               : kind == TARGET_PIPE ? world->pipes.items[index].name
                                                     : world->cables.items[index].name;
            text_printf(page, "%s{%s=\"%s\"} %.10g\n", gauges[row].name, label, name, value);
        }
    }
}

static void write_rooms_and_networks(World *world, Text *page) {
    write_gauges(world, TARGET_ROOM, page);
    write_gauges(world, TARGET_PIPE, page);
    write_gauges(world, TARGET_CABLE, page);
    const uint32_t all = world->rooms.count + world->pipes.count + world->cables.count;
    const uint32_t shown = gauged(world->rooms.count) + gauged(world->pipes.count) + gauged(world->cables.count);
    write_metrics(page, &(Metric){"atmosd_ungauged", "Rooms and networks past the limit for gauges.", all - shown}, 1);
}

static void write_clients(const Server *server, Text *page) {
    const Connections *all = &server->connections;
    const Metric metrics[] = {
        {"atmosd_clients", "Open TCP and WebSocket clients.", clients_count(server, CLIENTS_OPEN)},
        {"atmosd_clients_limit", "The most clients that are let in.", (double)server->settings.max_clients},
        {"atmosd_subscribers", "Clients that subscribe.", clients_count(server, CLIENTS_SUBSCRIBERS)},
        {"atmosd_connections_total", "Clients that have connected.", (double)all->accepted},
        {"atmosd_requests_total", "Messages from clients that have been handled.", (double)all->requests},
        {"atmosd_clients_waiting", "Clients whose next request waits behind others.", server->scheduler.queue.count},
        {"atmosd_received_bytes_total", "Bytes of msgpack from clients.", (double)all->bytes_received},
        {"atmosd_sent_bytes_total", "Bytes of msgpack to clients.", (double)all->bytes_sent},
        {"atmosd_input_bytes", "Memory that holds unhandled requests.", (double)all->input_bytes},
        {"atmosd_output_bytes", "Memory that holds unsent messages.", (double)all->backlogs.bytes},
        {"atmosd_snapshots_total", "Snapshots queued for clients.", (double)server->fanout.snapshots},
        {"atmosd_deltas_total", "Deltas queued for clients.", (double)server->fanout.deltas},
        {"atmosd_resyncs_total", "Times that a client fell behind and needed a new snapshot.",
         (double)server->fanout.resyncs},
        {"atmosd_log_lines_dropped_total", "Lines that the log left out.", (double)server->log.dropped},
    };
    write_metrics(page, metrics, COUNT_OF(metrics));
    write_head(page, "atmosd_guard_trips_total", "counter", "Times that each guard has acted.");
    for (Guard guard = 0; guard < GUARD_COUNT; guard++)
        text_printf(page, "atmosd_guard_trips_total{guard=\"%s\"} %" PRIu64 "\n", guard_names[guard],
                    server->guards.of[guard].trips);
}

static void write_storage(const StoreCounters *store, Text *page) {
    const Metric metrics[] = {
        {"atmosd_commands_total", "Commands committed.", (double)store->commands},
        {"atmosd_commands_refused_total", "Commands refused because the disk failed.", (double)store->commands_refused},
        {"atmosd_commits_total", "Commits to the disk.", (double)store->commits},
        {"atmosd_commit_seconds_total", "Time that commits have taken.", store->commit_seconds},
        {"atmosd_checkpoints_total", "Checkpoints written.", (double)store->checkpoints},
        {"atmosd_checkpoints_damaged_total", "Checkpoints found damaged.", (double)store->checkpoints_damaged},
        {"atmosd_checkpoint_pause_max_seconds", "The longest that a checkpoint has held up ticks.",
         store->longest_checkpoint_pause_s},
        {"atmosd_storage_failures_total", "Writes to the disk that failed.", (double)store->write_failures},
        {"atmosd_storage_failing", "1 if the last write to the disk failed.", store->failing},
        {"atmosd_storage_bytes", "The size of the database.", (double)store->database_bytes},
        {"atmosd_durable_tick", "The latest tick that a restart would reach.", (double)store->durable_tick},
        {"atmosd_recovery_seconds", "How long recovery took at the start.", store->recovery_seconds},
    };
    write_metrics(page, metrics, COUNT_OF(metrics));
}

static void write_process(const Server *server, Text *page) {
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    struct timespec cpu = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    const Metric metrics[] = {
        {"process_resident_memory_bytes", "Resident memory.", (double)resident},
        {"process_cpu_seconds_total", "User and system time.", (double)cpu.tv_sec + seconds_of((uint64_t)cpu.tv_nsec)},
        {"atmosd_uptime_seconds", "Time since the server began to answer.",
         floor(seconds_of(uv_hrtime() - server->started))},
    };
    write_metrics(page, metrics, COUNT_OF(metrics));
}

void metrics_write(Server *server, Text *page) {
    write_world(server, page);
    write_alarms(&server->world->alarms, page);
    write_rooms_and_networks(server->world, page);
    write_clients(server, page);
    write_storage(store_counters(server->store), page);
    write_process(server, page);
}
