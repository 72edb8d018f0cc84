// atmosctl press, which also says why a press does nothing.
#pragma once

#include "client/ctl/actions.h"

ExitStatus run_press(Session *session, Words words);
