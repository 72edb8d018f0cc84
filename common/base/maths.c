#include "common/base/maths.h"

#include <sleef.h>

double maths_pow(double base, double exponent) { return Sleef_cinz_powd1_u10purec(base, exponent); }
double maths_exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double maths_log(double x) { return Sleef_cinz_logd1_u10purec(x); }
double maths_log2(double x) { return Sleef_cinz_log2d1_u10purec(x); }
double maths_log10(double x) { return Sleef_cinz_log10d1_u10purec(x); }
double maths_sin(double angle) { return Sleef_cinz_sind1_u10purec(angle); }
double maths_cos(double angle) { return Sleef_cinz_cosd1_u10purec(angle); }
double maths_tan(double angle) { return Sleef_cinz_tand1_u10purec(angle); }
double maths_asin(double x) { return Sleef_cinz_asind1_u10purec(x); }
double maths_acos(double x) { return Sleef_cinz_acosd1_u10purec(x); }
double maths_atan(double x) { return Sleef_cinz_atand1_u10purec(x); }
double maths_atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
double maths_quick_log(double x) { return Sleef_cinz_logd1_u35purec(x); }
