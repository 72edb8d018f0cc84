#include "server/import/known.h"

#include "common/devices/by_prefab.h"

#include <fnmatch.h>

#define UNKNOWN_PIECE_L 10.0

// These matter only for prefabs that no type simulates, since a type has its own ports and traits.
static const char with_pipes[] = "*@(Sleeper|SleeperLeft|SleeperRight|SleeperVertical|CryoTube*|SuitStorage*|Engine*|"
                                 "Nitrolyzer|Combust*|GasUmbilical*|FridgeSmall|PipeOrgan|HeatExchange*|"
                                 "RocketFiltration*|GasCollector|PayloadBay|FuelTank|Radiator*|GasGenerator)";
static const char generators[] = "*@(Generator|SolarPanel*|StirlingEngine|Turbine|PowerConnector|TransmitterReceiver|"
                                 "PowerUmbilicalFemale*|PowerPylonTerminus)";
static const char bridges[] = "*@(Transformer|AreaPowerControl)*";

// Every device here has a data port, but in the game these have none.
static const char without_cables[] = "*@(Valve|ValveLever|Exchange*|Vent|Drain|PortablesConnector|Filler|FillerBottom|"
                                     "PipeRadiator*|Medium*Radiator*|PassiveLargeRadiator*|Shower)";

static const char liquid_pieces[] = "*@(Liquid|HydroponicsTray|Planter|FloorDrain)*";

static bool is_like(const char *name, const char *pattern) { return fnmatch(pattern, name, FNM_EXTMATCH) == 0; }

static double rating_of(const char *name) {
    static const struct {
        const char *pattern;
        double watts;
    } ratings[] = {{"*CableFuse1k", 1e3},
                   {"*CableFuse5k", 5e3},
                   {"*CableFuse50k", 50e3},
                   {"*CableFuse100k", 100e3},
                   {"*CableFuse500k", 500e3},
                   {"*CableSuperHeavy*", 500e3},
                   {"*Cable@(Straight|Corner|Junction)*H*", 100e3},
                   {"*Cable@(Straight|Corner|Junction)*", 5e3}};
    for (size_t i = 0; i < COUNT_OF(ratings); i++)
        if (is_like(name, ratings[i].pattern)) return ratings[i].watts;
    return 0;
}

static bool has_pipe_sockets(const Layout *layout) {
    for (int i = 0; i < MOST_SOCKETS; i++)
        if (layout->sockets[i].standing && layout->sockets[i].joins < JOINS_POWER) return true;
    return layout->liquid_ports || layout->gas_ports;
}

static void learn_from_type(KnownPrefab *known, const char *name) {
    const ThingType *type = thing_types[known->kind];
    const bool is_manual = type->traits & TRAIT(DOOR) && known->info && !(known->info->flags & PREFAB_POWERED);
    known->power_role = type->bridge ? POWER_BRIDGES : type->traits & TRAIT(GENERATOR) ? POWER_MAKES : POWER_DRAWS;
    known->has_pipes = type_has_pipe_ports(type);
    known->has_power = (type_draws_power(type) && !is_manual) || known->power_role != POWER_DRAWS;
    known->has_data = known->has_power || (type_is_device(type) && !is_manual && !is_like(name, without_cables));
}

static void learn_from_name(KnownPrefab *known, const char *name) {
    const PrefabInfo *info = known->info;
    const bool reads_pipes = info && (info->flags & PREFAB_LIQUID || info->readings & ~(1 << PORT_OWN));
    known->power_role = is_like(name, bridges) ? POWER_BRIDGES : is_like(name, generators) ? POWER_MAKES : POWER_DRAWS;
    known->has_pipes = reads_pipes || has_pipe_sockets(known->layout) || is_like(name, with_pipes);
    known->has_power = (info && info->flags & PREFAB_POWERED) || known->power_role != POWER_DRAWS;
    known->has_data = known->has_power || !is_like(name, without_cables);
}

KnownPrefab know_prefab(const char *name) {
    KnownPrefab known = {.info = prefab_info_find(name),
                         .recipe = recipe_for(name),
                         .layout = layout_for(name),
                         .shape = shape_for(name),
                         .rating_w = rating_of(name),
                         .is_for_liquid = is_like(name, liquid_pieces)};
    known.own_kind = thing_kind_of_prefab(name);
    const bool is_structure = known.recipe->kind != THING_NONE && known.recipe->family != FAMILY_DEVICE;
    known.kind = is_structure || known.own_kind == THING_NONE ? known.recipe->kind : known.own_kind;
    if (known.kind == THING_NONE) known.kind = THING_GENERIC;
    const ThingType *type = thing_types[known.kind];
    known.piece_volume_l = known.info && known.info->volume_l > 0 ? known.info->volume_l
                           : type_is_piece(type)                  ? type->ports[PORT_OWN].volume_l
                                                                  : UNKNOWN_PIECE_L;
    if (type->traits & TRAIT(STAND_IN))
        learn_from_name(&known, name);
    else
        learn_from_type(&known, name);
    return known;
}
