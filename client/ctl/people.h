// Links to the viewer, and who did what.
#pragma once

#include "client/ctl/actions.h"

ExitStatus run_web(Session *session, Words words);
ExitStatus run_invite(Session *session, Words words);
ExitStatus run_history(Session *session, Words words);
