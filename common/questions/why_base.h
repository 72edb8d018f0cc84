// What is changing fastest in the whole base.
#pragma once

#include "common/questions/answer.h"

void why_base(Answer *answer);
