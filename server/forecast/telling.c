#include "server/forecast/telling.h"

#include "common/alarms/room_roles.h"
#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "server/forecast/accounts.h"

#include <inttypes.h>

enum { LINE_WIDTH = 100, TIME_WIDTH = 10, SHOWN_ALARMS = 6, SHOWN_DRIFTS = 2, SHOWN_ROOMS = 10, SHOWN_NAMES = 3 };

typedef struct {
    char text[32];
} Words;

static Words clock_words(uint64_t tick) {
    const uint64_t seconds = (uint64_t)((double)tick * TICK_SECONDS);
    Words words;
    snprintf(words.text, sizeof words.text, "%" PRIu64 ":%02" PRIu64 ":%02" PRIu64, seconds / 3600, seconds / 60 % 60,
             seconds % 60);
    return words;
}

static Words span_words(uint64_t ticks) {
    const double seconds = (double)ticks * TICK_SECONDS;
    const double unit_s = seconds < 120 ? 1 : seconds < 3600 ? 60 : 3600;
    Words words;
    snprintf(words.text, sizeof words.text, unit_s == 3600 ? "%.3g %s" : "%.0f %s", seconds / unit_s,
             unit_s == 1    ? "s"
             : unit_s == 60 ? "min"
                            : "h");
    return words;
}

// The base was saved like that.
static bool is_old_news(const ForecastAlarm *alarm) {
    return alarm->tick == 0 && (alarm->code == ALARM_SHORT_OF_POWER || alarm->code == ALARM_BURST);
}

// What hurts people comes before what breaks pipes, and that before what stops machines.
enum { OLD_NEWS, STOPS_MACHINES, DRIFTS, BREAKS_PIPES, HURTS_PEOPLE };

static int gravity_of(const ForecastAlarm *alarm) {
    if (is_old_news(alarm)) return OLD_NEWS;
    switch (alarm->code) {
    case ALARM_BREACH:
    case ALARM_FIRE:
    case ALARM_UNBREATHABLE: return HURTS_PEOPLE;
    case ALARM_SHORT_OF_POWER:
    case ALARM_CHIP_ERROR:
    case ALARM_CHIP_SPINNING: return STOPS_MACHINES;
    default: return BREAKS_PIPES;
    }
}

// The first of the gravest.
static const ForecastAlarm *leading_alarm(const Forecast *forecast) {
    const ForecastAlarm *leader = NULL;
    for (uint32_t i = 0; i < forecast->alarms.count; i++) {
        const ForecastAlarm *alarm = &forecast->alarms.items[i];
        if (!leader || gravity_of(alarm) > gravity_of(leader)) leader = alarm;
    }
    return leader;
}

static const char *summary_of(const ForecastAlarm *alarm) {
    return alarm->summary ? alarm->summary : alarm->account.text;
}

static void append_cause(const Account *account, Text *text) {
    if (account->cause) text_printf(text, "; %s", account->cause);
}

// The figures after the colon can wait for the list, but for what is wrong with a room's air or a chip.
static void append_gist(const Forecast *forecast, const ForecastAlarm *alarm, Text *text) {
    const char *summary = summary_of(alarm);
    const bool is_whole = alarm->code == ALARM_UNBREATHABLE || alarm->code >= ALARM_CHIP_ERROR;
    if (alarm->code == ALARM_BREACH && alarm->account.cause) {
        text_printf(text, "room \"%s\" is breached: %s", alarm->account.target, alarm->account.cause);
        return;
    }
    text_append(text, summary, is_whole ? strlen(summary) : strcspn(summary, ":"));
    for (const ForecastAlarm *later = alarm + 1; later < forecast->alarms.items + forecast->alarms.count; later++) {
        if (later->code != ALARM_BURST || strcmp(later->account.target, alarm->account.target) != 0) continue;
        text_printf(text, ", and bursts %s later", span_words(later->tick - alarm->tick).text);
        break;
    }
    append_cause(&alarm->account, text);
}

// Returns whether it is bad news.
static bool append_headline(const Forecast *forecast, Text *text) {
    const ForecastAlarm *alarm = leading_alarm(forecast);
    if (forecast->drifts.count && (!alarm || gravity_of(alarm) < DRIFTS)) {
        text_printf(text, "Within %s, %s", span_words(forecast->ticks).text, forecast->drifts.items[0].account.text);
        append_cause(&forecast->drifts.items[0].account, text);
    } else if (alarm) {
        if (alarm->tick)
            text_printf(text, "In %s, ", span_words(alarm->tick).text);
        else
            text_printf(text, "Right now, ");
        append_gist(forecast, alarm, text);
    } else {
        text_printf(text, "No alarm in %s.", span_words(forecast->ticks).text);
    }
    return alarm || forecast->drifts.count;
}

// Breaks it between words, and lines each further line up with the first.
static void print_wrapped(const char *margin, Style style, const char *label, const char *text) {
    const size_t width = LINE_WIDTH - TIME_WIDTH - strlen(label);
    for (bool is_first = true; *text; is_first = false) {
        size_t length = strlen(text);
        const char *space = length > width ? memrchr(text, ' ', width + 1) : NULL;
        if (space) length = (size_t)(space - text);
        print_styled(stdout, STYLE_PLAIN, "%*s  ", TIME_WIDTH - 2, is_first ? margin : "");
        print_styled(stdout, STYLE_DIM, "%*s", (int)strlen(label), is_first ? label : "");
        print_line(stdout, style, "%.*s", (int)length, text);
        text += length + (space != NULL);
    }
}

static void print_details(const Account *account, bool with_place) {
    if (account->cause) print_wrapped("", STYLE_PLAIN, "why: ", account->cause);
    if (with_place && account->place) print_wrapped("", STYLE_PLAIN, "where: ", account->place);
    if (with_place && account->unsure) print_wrapped("", STYLE_PLAIN, "unsure: ", account->unsure);
}

static void print_heading(const char *heading) {
    putchar('\n');
    print_line(stdout, STYLE_BOLD, "%s", heading);
}

static void print_left_out(uint64_t count) {
    if (count) print_line(stdout, STYLE_DIM, "%*sand %" PRIu64 " more; --all shows them", TIME_WIDTH, "", count);
}

static bool is_first_of_its_target(const Forecast *forecast, const ForecastAlarm *alarm) {
    for (const ForecastAlarm *earlier = forecast->alarms.items; earlier < alarm; earlier++)
        if (strcmp(earlier->account.target, alarm->account.target) == 0) return false;
    return true;
}

static void print_alarm(const Forecast *forecast, const ForecastAlarm *alarm, bool in_full) {
    Text text = {0};
    text_printf(&text, "%s", summary_of(alarm));
    if (alarm->cleared_tick != NEVER) text_printf(&text, " (until %s)", clock_words(alarm->cleared_tick).text);
    if (alarm->repeats && !in_full)
        text_printf(&text, " (and %u more time%s)", alarm->repeats, alarm->repeats == 1 ? "" : "s");
    const Style style = gravity_of(alarm) > DRIFTS ? STYLE_RED : STYLE_YELLOW;
    print_wrapped(alarm->tick ? clock_words(alarm->tick).text : "now", style, "", text.items);
    list_free(&text);
    print_details(&alarm->account, alarm->account.place && is_first_of_its_target(forecast, alarm));
}

// Where a screen cannot hold them all, the gravest are shown. Returns how many of each gravity that is.
static void ration_alarms(const Forecast *forecast, uint32_t rations[HURTS_PEOPLE + 1]) {
    uint32_t left = SHOWN_ALARMS;
    for (int gravity = HURTS_PEOPLE; gravity >= OLD_NEWS; gravity--)
        for (uint32_t i = 0; left && i < forecast->alarms.count; i++) {
            const ForecastAlarm *alarm = &forecast->alarms.items[i];
            if (alarm->is_repeat || gravity_of(alarm) != gravity) continue;
            rations[gravity]++;
            left--;
        }
}

static void print_alarms(const Forecast *forecast, bool in_full) {
    if (!forecast->alarms.count) return;
    print_heading("Alarms");
    uint32_t rations[HURTS_PEOPLE + 1] = {0};
    ration_alarms(forecast, rations);
    uint32_t unshown[ALARM_CODE_COUNT] = {0};
    for (uint32_t i = 0; i < forecast->alarms.count; i++) {
        const ForecastAlarm *alarm = &forecast->alarms.items[i];
        if (!in_full && alarm->is_repeat) continue;
        if (in_full || rations[gravity_of(alarm)]) {
            rations[gravity_of(alarm)]--;
            print_alarm(forecast, alarm, in_full);
        } else {
            unshown[alarm->code]++;
        }
    }
    Text rest = {0};
    for (AlarmCode code = 0; code < ALARM_CODE_COUNT; code++)
        if (unshown[code])
            text_printf(&rest, "%s%u %s", rest.count ? ", " : "--all also shows ", unshown[code],
                        alarm_code_names[code]);
    if (rest.count) print_wrapped("", STYLE_DIM, "", rest.items);
    list_free(&rest);
    if (forecast->alarms_left_out)
        print_line(stdout, STYLE_DIM, "%*s%" PRIu64 " more were too many to keep", TIME_WIDTH, "",
                   forecast->alarms_left_out);
}

static void print_drifts(const Forecast *forecast, bool in_full) {
    if (!forecast->drifts.count) return;
    print_heading("No alarm yet, but");
    const uint32_t shown = in_full || forecast->drifts.count < SHOWN_DRIFTS ? forecast->drifts.count : SHOWN_DRIFTS;
    for (uint32_t i = 0; i < shown; i++) {
        const Drift *drift = &forecast->drifts.items[i];
        print_wrapped("", STYLE_YELLOW, "", drift->account.text);
        print_details(&drift->account, drift->subject.kind != SUBJECT_ROOM);
    }
    print_left_out(forecast->drifts.count - shown);
}

static bool was_breathable(const Forecast *forecast, uint32_t room) {
    return air_has_fine_gases(forecast->rooms_now[room].air);
}

// Those that people live in come first, and then the larger.
static int compare_rooms(const void *a, const void *b, void *context) {
    const Forecast *forecast = context;
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    const Room *rooms = forecast->file->world->rooms.items;
    if (was_breathable(forecast, first) != was_breathable(forecast, second))
        return was_breathable(forecast, first) ? -1 : 1;
    if (rooms[first].count != rooms[second].count) return rooms[first].count > rooms[second].count ? -1 : 1;
    return (int)first - (int)second;
}

static Words temperature_words(const RoomReading *room) {
    Words words = {"-"};
    if (room->pressure_kpa >= 0.05)
        snprintf(words.text, sizeof words.text, "%.1f", celsius_of(room->air.temperature_k));
    return words;
}

static void print_room(const Forecast *forecast, uint32_t index, int name_width) {
    World *world = forecast->file->world;
    const RoomReading *now = &forecast->rooms_now[index], *end = &forecast->rooms_at_end[index];
    Text notes = {0};
    append_room_position(forecast, index, &notes);
    static const char *const faults[] = {[AIR_FINE] = "",
                                         [AIR_LACKS_OXYGEN] = ", low oxygen",
                                         [AIR_TOXIC] = ", toxic",
                                         [AIR_TOO_HOT] = ", too hot",
                                         [AIR_TOO_COLD] = ", too cold"};
    const char *fault = was_breathable(forecast, index) ? faults[air_fault(end->air)] : "";
    text_printf(&notes, "%s", room_is_airlock(world, index) ? ", airlock" : fault);
    if (forecast->people && index == forecast->peopled_room)
        text_printf(&notes, ", %u %s", forecast->people, forecast->people == 1 ? "person" : "people");
    print_line(stdout, STYLE_PLAIN, "  %-*s %5u %7.1f → %-7.1f %6s → %-6s %6.1f → %-6.1f %s", name_width,
               world->rooms.items[index].name, world->rooms.items[index].count, now->pressure_kpa, end->pressure_kpa,
               temperature_words(now).text, temperature_words(end).text, now->air.oxygen_kpa, end->air.oxygen_kpa,
               notes.items);
    list_free(&notes);
}

static void print_rooms(const Forecast *forecast, bool in_full) {
    const World *world = forecast->file->world;
    if (!world->rooms.count) return;
    uint32_t *order = allocate_zeroed(world->rooms.count, sizeof *order);
    for (uint32_t i = 0; i < world->rooms.count; i++) order[i] = i;
    qsort_r(order, world->rooms.count, sizeof *order, compare_rooms, (void *)forecast);
    const uint32_t shown = in_full || world->rooms.count < SHOWN_ROOMS ? world->rooms.count : SHOWN_ROOMS;
    char title[64];
    int name_width = snprintf(title, sizeof title, "Now → in %s", span_words(forecast->ticks).text);
    name_width -= (int)strlen("→") + 1; // the arrow is one column, and names are indented by two
    for (uint32_t i = 0; i < shown; i++) {
        const int length = (int)strlen(world->rooms.items[order[i]].name);
        if (length > name_width) name_width = length;
    }
    putchar('\n');
    print_styled(stdout, STYLE_BOLD, "%-*s", name_width + 1 + (int)strlen("→"), title);
    print_line(stdout, STYLE_DIM, " cells   pressure, kPa   temperature, °C   oxygen, kPa   in the game");
    for (uint32_t i = 0; i < shown; i++) print_room(forecast, order[i], name_width);
    print_left_out(world->rooms.count - shown);
    free(order);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// The guesses of one kind, which lie together, on one line. Returns where the next kind begins.
static size_t print_guesses_of_a_kind(const json_t *guesses, size_t first, bool in_full) {
    const char *code = text_at(json_array_get(guesses, first), "code");
    Text names = {0};
    uint32_t count = 0;
    size_t next = first;
    const char *previous = "";
    for (; strcmp(text_at(json_array_get(guesses, next), "code"), code) == 0; next++) {
        const char *name = text_at(json_array_get(guesses, next), "name");
        if (*name && strcmp(name, previous) == 0) continue;
        previous = name;
        count++;
        if (in_full || count <= SHOWN_NAMES)
            text_printf(&names, "%s%s", count > 1 ? ", " : "", *name ? name : "a wall");
    }
    if (!in_full && count > SHOWN_NAMES) text_printf(&names, " and %u more", count - SHOWN_NAMES);
    char label[48];
    snprintf(label, sizeof label, "%s: ", code);
    for (char *at = strchr(label, '_'); at; at = strchr(at, '_')) *at = ' ';
    if (names.items && strcmp(text_at(json_array_get(guesses, first), "weight"), "note") != 0)
        print_wrapped("", STYLE_PLAIN, strcmp(code, "terrain") == 0 ? "taken as sealed by ground: " : label,
                      names.items);
    list_free(&names);
    return next;
}

static void print_doubts(const Forecast *forecast, bool in_full) {
    const json_t *guesses = json_object_get(forecast->file->import_report, "guesses");
    if (json_array_size(guesses) && strcmp(text_at(json_array_get(guesses, 0), "weight"), "note") != 0) {
        print_heading("The import was unsure of these; \"atmosd import\" says more");
        for (size_t next = 0; next < json_array_size(guesses);) next = print_guesses_of_a_kind(guesses, next, in_full);
    } else if (forecast->caveats.count) {
        print_heading("Not as in the game");
        const uint32_t shown = in_full || forecast->caveats.count < SHOWN_NAMES ? forecast->caveats.count : SHOWN_NAMES;
        for (uint32_t i = 0; i < shown; i++) print_wrapped("", STYLE_PLAIN, "", forecast->caveats.items[i]);
        print_left_out(forecast->caveats.count - shown);
    }
}

void print_forecast(const Forecast *forecast, bool in_full) {
    Text headline = {0};
    const bool is_bad = append_headline(forecast, &headline);
    print_line(stdout, is_bad ? STYLE_BOLD : STYLE_GREEN, "%s", headline.items);
    list_free(&headline);
    print_alarms(forecast, in_full);
    print_drifts(forecast, in_full);
    print_rooms(forecast, in_full);
    print_doubts(forecast, in_full);
}

static json_t *json_of_optional(const char *text) { return text ? json_of_text(text) : json_null(); }

static json_t *json_of_account(const Account *account) {
    return json_pack("{ss so so so so}", "target", account->target, "text", json_of_text(account->text), "cause",
                     json_of_optional(account->cause), "where", json_of_optional(account->place), "unsure",
                     json_of_optional(account->unsure));
}

static json_t *json_of_alarm(const ForecastAlarm *alarm) {
    json_t *cleared = alarm->cleared_tick == NEVER ? json_null() : json_integer((json_int_t)alarm->cleared_tick);
    json_t *json = json_pack("{ss sI so}", "code", alarm_code_names[alarm->code], "tick", (json_int_t)alarm->tick,
                             "cleared", cleared);
    json_object_update_new(json, json_of_account(&alarm->account));
    return json;
}

static json_t *json_of_reading(const RoomReading *room) {
    return json_pack("{so so so sb}", "pressure", json_of_number(room->pressure_kpa), "temperature",
                     json_of_number(room->air.temperature_k), "oxygen", json_of_number(room->air.oxygen_kpa),
                     "breathable", air_is_fine(room->air));
}

json_t *json_of_forecast(const Forecast *forecast, const char *path) {
    const World *world = forecast->file->world;
    json_t *alarms = json_array(), *drifts = json_array(), *rooms = json_array(), *caveats = json_array();
    for (uint32_t i = 0; i < forecast->alarms.count; i++)
        json_array_append_new(alarms, json_of_alarm(&forecast->alarms.items[i]));
    for (uint32_t i = 0; i < forecast->drifts.count; i++)
        json_array_append_new(drifts, json_of_account(&forecast->drifts.items[i].account));
    for (uint32_t i = 0; i < world->rooms.count; i++)
        json_array_append_new(rooms, json_pack("{ss so so}", "name", world->rooms.items[i].name, "now",
                                               json_of_reading(&forecast->rooms_now[i]), "end",
                                               json_of_reading(&forecast->rooms_at_end[i])));
    for (uint32_t i = 0; i < forecast->caveats.count; i++)
        json_array_append_new(caveats, json_of_text(forecast->caveats.items[i]));
    Text headline = {0};
    append_headline(forecast, &headline);
    json_t *json = json_pack("{so sb sI so so sI so so so sO?}", "file", json_of_text(path), "ok", true, "ticks",
                             (json_int_t)forecast->ticks, "headline", json_of_text(headline.items), "alarms", alarms,
                             "alarms_left_out", (json_int_t)forecast->alarms_left_out, "drifts", drifts, "rooms", rooms,
                             "caveats", caveats, "guesses", json_object_get(forecast->file->import_report, "guesses"));
    list_free(&headline);
    return json;
}
