// The time of day. A save gives its clock but not the length of its day, so the cells outdoors are used to check it.
#include "server/import/base.h"

#include <math.h>
#include <string.h>

#define SHORT_DAY_S 1200.0
#define LONG_DAY_S 2400.0
#define TICKS_PER_SECOND 2
#define TOLERATED_K 5.0
#define CLOSE_K 1.0
#define OLD_VULCAN_NOON_K 950.0
enum { FIRST_BUILD_WITH_LONG_DAYS = 4000 };

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// The median of the cells that hold gas and are in no room; NaN if there is none.
static double outdoor_temperature_k(const Base *base) {
    LIST(double) temperatures = {0};
    for (uint32_t i = 0; i < base->sites.count; i++) {
        const Site *site = &base->sites.items[i];
        if (site->room != NO_ID || site->atmosphere == NO_ID) continue;
        const SavedAtmosphere *atmosphere = &base->save.atmospheres.items[site->atmosphere];
        if (gas_total_moles(&atmosphere->gas) > 0) list_push(&temperatures, kept_temperature_k(atmosphere));
    }
    if (!temperatures.count) return NAN;
    qsort(temperatures.items, temperatures.count, sizeof *temperatures.items, compare_doubles);
    const double median = temperatures.items[temperatures.count / 2];
    list_free(&temperatures);
    return median;
}

static double misfit_k(const Day *day, double moved_degrees, double outdoors_k) {
    return fabs(day_temperature_k(day, day->start_degrees + moved_degrees) - outdoors_k);
}

// The fewest whole degrees that bring the planet close to the cells outdoors, or else closest.
static double degrees_to_move(const Day *day, double outdoors_k) {
    if (!(misfit_k(day, 0, outdoors_k) > TOLERATED_K)) return 0;
    double best = 0;
    for (int degrees = 1; degrees <= 180 && misfit_k(day, best, outdoors_k) > CLOSE_K; degrees++) {
        if (misfit_k(day, degrees, outdoors_k) < misfit_k(day, best, outdoors_k)) best = degrees;
        if (misfit_k(day, -degrees, outdoors_k) < misfit_k(day, best, outdoors_k)) best = -degrees;
    }
    return best;
}

// Its air had no hydrogen then, and its noon was cooler.
static void use_old_vulcan(Base *base) {
    base->planet_name = NULL;
    base->planet.amounts[SPECIES_METHANE] += base->planet.amounts[SPECIES_HYDROGEN];
    base->planet.amounts[SPECIES_HYDROGEN] = 0;
    base->clock.day.noon_k = OLD_VULCAN_NOON_K;
}

static void hold_temperature(Base *base, double outdoors_k) {
    if (base->planet.temperature_k > 0 && fabs(outdoors_k - base->planet.temperature_k) > CLOSE_K) {
        base->planet_name = NULL;
        base->planet.temperature_k = outdoors_k;
    }
    base->outdoors_k = base->planet.temperature_k;
}

void set_clock(Base *base) {
    const Save *save = &base->save;
    const bool is_old_clock = !isfinite(save->accumulated_s);
    const double time_s = is_old_clock ? save->sun_time_s : save->accumulated_s;
    const double outdoors_k = outdoor_temperature_k(base);
    if (!base->climate || !isfinite(time_s)) {
        hold_temperature(base, outdoors_k);
        return;
    }
    const bool is_long =
        is_old_clock && (save_build_number(save) >= FIRST_BUILD_WITH_LONG_DAYS || time_s > SHORT_DAY_S);
    const double day_s = is_long ? LONG_DAY_S : SHORT_DAY_S;
    const Gas air = gas_from_spec(&base->planet, CELL_VOLUME_L, NULL);
    Day *day = &base->clock.day;
    *day = day_of_planet(base->climate, gas_total_moles(&air) > 0 ? base->planet.temperature_k : 0);
    day->ticks = (uint32_t)(day_s * TICKS_PER_SECOND);
    day->start_degrees = 360 * fmod(time_s, day_s) / day_s;
    if (is_old_clock && base->planet_name && !strcmp(base->climate, "vulcan")) use_old_vulcan(base);
    base->clock.moved_degrees = degrees_to_move(day, outdoors_k);
    day->start_degrees = fmod(day->start_degrees + base->clock.moved_degrees + 720, 360);
    base->outdoors_k = day_temperature_k(day, day->start_degrees);
}
