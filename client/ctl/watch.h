// The actions that follow the world until they are stopped.
#pragma once

#include "client/ctl/actions.h"

ExitStatus run_watch(Session *session, Words words);
ExitStatus run_subscribe(Session *session, Words words);
