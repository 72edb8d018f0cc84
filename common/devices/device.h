// What the rows of devices share.
#pragma once

#include "common/things/idling.h"
#include "common/things/logic.h"

enum { LAST_COLOR = 11, LAST_DISPLAY_MODE = 16 };

#define DEVICE(type_name, prefab_name, own_keys)                                                                       \
    .name = (type_name), .prefab = (prefab_name), .keys = KEY_ROCKET | (own_keys), .registers = true, .is_device = true
#define POWERED_DEVICE(type_name, prefab_name, own_keys, watts)                                                        \
    DEVICE(type_name, prefab_name, own_keys), .draws_power = true, .draw_w = (watts)
