// Why a trouble came, and how a player can find what it is about. The texts are the forecast's, and may be NULL.
#pragma once

#include "server/forecast/forecast.h"

const char *cause_from_why(Forecast *forecast, const char *target, const char *of);
const char *cause_of_alarm(Forecast *forecast, AlarmCode code, Subject subject, const char *target); // just raised
const char *summary_of_alarm(Forecast *forecast, AlarmCode code, const Notice *notice);

void account_locate(Forecast *forecast, Subject subject, Account *account); // fills in `place` and `unsure`

void append_room_position(const Forecast *forecast, uint32_t room, Text *text); // "(-27, 1, -13)", in the game's metres
