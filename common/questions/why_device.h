// Why a thing is not running, and why a cable network powers nothing.
#pragma once

#include "common/questions/answer.h"

void why_device(Answer *answer, const Thing *thing);
void why_cable(Answer *answer, const CableNetwork *cable);
