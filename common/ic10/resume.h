// The key `resume`, which starts a chip in mid-script, as a save of the game leaves it.
#pragma once

#include "common/world/member.h"

extern const MemberHooks chip_resume_hooks;
extern const KeyList resume_keys;
