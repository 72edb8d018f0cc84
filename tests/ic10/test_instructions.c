// Every instruction, through the quick loop and again through the general path alone.
#include "common/devices/catalogue.h"
#include "common/ic10/check.h"
#include "common/ic10/chip.h"
#include "tests/support/building.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <string.h>

#define M "define M HASH(\"StructureLogicMemory\");"

// What one tick leaves: fields of the housing, and after a ! the chip's error, if it has one.
static const struct {
    const char *script, *wanted;
} cases[] = {
    // Arithmetic
    {"move r0 -2.5;add r1 r0 1;sub r2 r0 1;mul r3 r0 2;div r4 r0 2", "r0=-2.5 r1=-1.5 r2=-3.5 r3=-5 r4=-1.25"},
    {"div r0 1 0;div r1 -1 0;div r2 0 0", "r0=inf r1=-inf r2=nan"},
    {"mod r0 -7 3;mod r1 7 0;mod r2 5.5 2;mod r3 5 pinf;mod r4 -6 3;div r4 1 r4", "r0=2 r1=nan r2=1.5 r3=5 r4=-inf"},
    {"pow r0 2 10;sqrt r1 9;exp r2 1;log r3 r2;abs r4 -4;sqrt r5 -1",
     "r0=1024 r1=3 r2=2.718281828459045 r3=1 r4=4 r5=nan"},
    {"ceil r0 -1.5;floor r1 -1.5;trunc r2 -1.9;round r3 2.5;round r4 3.5", "r0=-1 r1=-2 r2=-1 r3=2 r4=4"},
    {"define N nan;min r0 1 2;max r1 1 2;min r2 N 1;min r3 1 N;max r4 N 1;max r5 1 N",
     "r0=1 r1=2 r2=nan r3=nan r4=nan r5=nan"},
    {"define N nan;clamp r0 5 1 3;clamp r1 0 1 3;clamp r2 2 3 1;clamp r3 N 1 3", "r0=3 r1=1 r2=1 r3=nan"},
    {"define N nan;sgn r0 -3;sgn r1 0;sgn r2 0.1;sgn r3 N", "r0=-1 r1=0 r2=1 r3=0"},
    {"lerp r0 10 20 0.25;lerp r1 10 20 -1;lerp r2 10 20 9", "r0=12.5 r1=10 r2=20"},
    {"div r9 pi 6;sin r0 r9;cos r1 pi;div r9 pi 4;tan r2 r9", "r0=0.5 r1=-1 r2=1"},
    {"asin r0 1;acos r1 -1;atan r2 1;atan2 r3 1 0",
     "r0=1.5707963267948966 r1=3.141592653589793 r2=0.7853981633974483 r3=1.5707963267948966"},
    {"rand r0;rand r1;sne r2 r0 r1;floor r0 r0;floor r1 r1", "r0=0 r1=0 r2=1"},
    {"define N nan;select r0 1 2 3;select r1 0 2 3;select r2 N 2 3", "r0=2 r1=3 r2=2"},
    {"select r0 1 2 missing", "!IncorrectVariable"},
    // Bits
    {"and r0 2 1;or r1 2 1;xor r2 3 1;nor r3 0 0;not r4 0;not r5 1;and r6 -1 6.9",
     "r0=0 r1=3 r2=2 r3=-1 r4=-1 r5=-2 r6=6"},
    {"sll r0 1 53;sll r1 1 54;sla r2 3 2;sll r3 1 65;sla r4 -1 1", "r0=-9007199254740992 r1=0 r2=12 r3=2 r4=-2"},
    {"sra r0 -8 1;srl r1 -1 0;srl r2 8 2", "r0=-4 r1=-1 r2=2"},
    {"ror r0 1 1;rol r1 1 55;rol r2 4 -1;ror r3 5 0;rol r4 -2 1", "r0=-9007199254740992 r1=2 r2=2 r3=5 r4=-3"},
    {"ext r0 $ABC 4 4;move r1 $FFF;ins r1 $15 4 4;move r2 -1;ins r2 0 0 1", "r0=11 r1=3935 r2=9007199254740990"},
    {"or r0 9007199254740994 0", "r0=2"},
    {"move r0 7;and r0 pinf 1", "r0=7 !ShiftOverflow"},
    {"or r0 1 ninf", "!ShiftUnderflow"},
    {"sll r0 1 2147483648", "!ShiftOverflow"},
    {"ext r0 1 0 0", "!ShiftUnderflow"},
    {"ext r0 1 -1 1", "!ShiftUnderflow"},
    {"ins r0 1 53 1", "!ShiftOverflow"},
    {"ins r0 1 50 4", "!PayloadOverflow"},
    // Literals
    {"move r0 STR(\"OK\");move r1 HASH(\"a\");move r2 HASH(\"StructureActiveVent\")",
     "r0=20299 r1=-390611389 r2=-1129453144"},
    {"move r0 %1010_0001;move r1 $1F_ff;move r2 -$10;move r3 $FFFFFFFFFFFFFFFF", "r0=161 r1=8191 r2=-16 r3=-1"},
    {"add r0 $1 $10;add r1 $10 $1", "r0=11 r1=17"},
    {"move r0 .5;move r1 5.;move r2 1,000;move r3 5-;move r4 +2", "r0=0.5 r1=5 r2=1000 r3=-5 r4=2"},
    {"move r0 TAU;move r1 rgas;move r2 deg2rad;move r3 rad2deg;sgtz r4 epsilon;div r5 epsilon 2",
     "r0=6.283185307179586 r1=8.31446261815324 r2=0.01745329238474369 r3=57.295780181884766 r4=1 r5=0"},
    {"move r0 logictype.Pressure;move r1 Color.Red;move r2 NotEquals;move r3 LogicSlotType.Class",
     "r0=5 r1=4 r2=3 r3=12"},
    {"move r0 LogicType.RatioVolatiles;move r1 GasType.Volatiles;l r2 d1 RatioVolatiles", "r0=18 r1=8 r2=0"},
    {"move r0 FiltrationMode.Active;move r1 SettingDisplayMode.String;move r2 Sound.Alarm1", "r0=1 r1=1 r2=45"},
    {"move\u00A0r0\u20031\u3000# wide;\uFEFF# a second file;\uFEFFmove r1 2\u200B", "r0=1 r1=2"},
    {"move r0 1e3", "!IncorrectVariable"},
    {"move r0 0x10", "!IncorrectVariable"},
    {"move r0 nan", "!IncorrectVariable"},
    {"move r0 Color.red", "!IncorrectVariable"},
    {"move r0 HASH(\"\")", "!IncorrectVariable"},
    {"move r0 Pressure", "!IncorrectVariable"},
    {"l r0 d1 LogicType.Pressure", "!IncorrectVariable"},
    {"poke 1.5 1", "!InvalidInteger"},
    {"poke 2147483648 1", "!InvalidInteger"},
    {"j 1.0", "!IncorrectVariable"},
    // Names
    {"move r0 CO2.MAX;define CO2.MAX 4;define B CO2.MAX;move r1 B", "r0=4 r1=nan"},
    {"alias x r1;move x 1;alias x r2;move x 2;label r3 x;move x 3", "r1=1 r2=2 r3=3"},
    {"move x 1;alias x r1", "r1=0 !IncorrectVariable"},
    {"move r0 3;alias x rr0;move r0 4;move x 9", "r3=9 r4=0"},
    {"move r0 0;alias x dr0;move r0 1;l r1 x Setting", "r1=5"},
    {"alias rate r2;alias x rate;alias y ra;alias me db;move x 1;move y 2;s me Setting 3", "r2=1 r17=2 Setting=3"},
    {"alias sp r0;move sp 4;push 1", "r0=4 r16=1"},
    {"alias x r1;define x 3;move x 8;move r0 x;poke x 1;get r2 db 8", "r1=8 r0=3 r2=1"},
    {"move r0 x;alias x r1;move r1 9;move r2 x;x:", "r0=4 r2=9"},
    {"alias Pressure d1;l r0 Pressure Pressure", "r0=101.325"},
    {"define Pressure 6;l r0 d1 Pressure", "r0=293.15"},
    {"j end:;move r0 1;end:;move r1 1", "r0=0 r1=1"},
    {"move r0 1.5;move r2 3;move r3 7;move r4 rrr0;move rr0 8", "r4=7 r2=8"},
    {"move r0 1.6;alias x r0;poke r0 20;poke x 10;get r1 db 1;get r2 db 2", "r1=10 r2=20"},
    {"move r0 5.9;l r1 d1 r0", "r1=101.325"},
    {"alias x sp", "!Unknown"},
    {"alias x d6", "!IndexOutOfRange"},
    {"move r0 6;alias x dr0", "!OutOfDeviceBounds"},
    {"move r18 1", "!OutOfRegisterBounds"},
    {"move r0 r18", "!Unknown"},
    {"move r0 18;move r1 rr0", "!OutOfRegisterBounds"},
    {"beq 0 1 nowhere;move r0 1", "r0=1"},
    {"beq 1 1 nowhere", "!IncorrectVariable"},
    // Jumps and time
    {"jal 3;move r1 r0;j 9;move r0 ra;j ra", "r0=1 r1=1 LineNumber=5"},
    {"jr 2;move r0 1;move r1 1", "r0=0 r1=1"},
    {"move ra 3;jal ra;move r0 1", "r0=1 r17=2"},
    {"move ra 3;beqal 0 0 ra;move r0 1;move r1 1", "r0=0 r1=1 r17=2"},
    {"j -2;move r0 1;move r1 1", "r0=0 r1=0 LineNumber=2"},
    {"move r0 1;yield;move r0 2", "r0=1 LineNumber=2"},
    {"sleep 1;move r0 1", "r0=0 LineNumber=0"},
    {"hcf;move r0 1", "r0=0 !ChipCatchingFire"},
    {"add r0 r0 1;j 0", "r0=64"},
    {"a:;;# comment;define x 1;alias y r1;yield:;add r0 r0 1;j a", "r0=16"},
    {"define N nan;sapz r0 0.001 0.01;sap r1 N 1 1;sna r2 N 1 1;sne r3 N N;sle r4 N N;sapz r5 epsilon 0",
     "r0=0 r1=0 r2=0 r3=1 r4=0 r5=1"},
    // The stack
    {"push 1;push 2;peek r0;pop r1;pop r2", "r0=2 r1=2 r2=1 r16=0"},
    {"pop r0", "r16=-1 !StackUnderFlow"},
    {"peek r0", "r16=0 !StackUnderFlow"},
    {"move sp 511;push 1;push 2", "r16=512 !StackOverFlow"},
    {"poke 512 1", "!StackOverFlow"},
    {"put d2 7 1.5;getd r0 20 7;putd 20 8 2;get r1 d2 8;get r2 d2 511;l r3 d2 StackSize", "r0=1.5 r1=2 r2=0 r3=512"},
    {"push 4;clr db;poke 1 1;peek r0;put d2 0 4;clrd 20;get r1 d2 0", "r0=0 r1=0 r16=1"},
    {"get r0 db 512", "!Unknown"},
    {"put db -1 0", "!StackUnderFlow"},
    {"put d4 0 0", "!DeviceNotFound"},
    {"get r0 d0 0", "!MemoryNotReadable"},
    {"put d0 0 0", "!MemoryNotWriteable"},
    {"clr d0", "!MemoryNotReadable"},
    {"clrd 10", "!MemoryNotWriteable"},
    {"clr 20", "!IncorrectVariable"},
    // Devices
    {"l r0 d0 Setting;s d0 Setting 6;ld r1 10 Setting;sd 11 Setting 1;l r2 11 12", "r0=5 r1=6 r2=1"},
    {"define id 11;move r0 12;alias x r0;l r1 id Setting;l r2 r0 Setting;l r3 x Setting", "r1=7 r2=-3 r3=-3"},
    {"l r1 id Setting;define id 11", "!IncorrectVariable"},
    {"move r0 2;move r2 1;l r1 drr0 Temperature", "r1=293.15"},
    {"l r0 d5 Setting", "!DeviceNotFound"},
    {"l r0 d3 Setting", "!DeviceNotFound"},
    {"s 30 Setting 1", "!DeviceNotFound"},
    {"ld r0 99 Setting", "!Unknown"},
    {"sdse r0 d6", "!Unknown"},
    {"move r0 -1;bdns dr0 0", "!Unknown"},
    {"bdnvl d5 On 0", "!DeviceNotFound"},
    {"l r0 d0 On", "!IncorrectLogicType"},
    {"s d1 Pressure 1", "!IncorrectLogicType"},
    {"l r0 40 359", "!IncorrectLogicType"},
    {"l r0 d0 None", "!LogicTypeIsNone"},
    {"sd 10 None 1", "!IncorrectLogicType"},
    {"l r0 db:0 Channel1;s db:0 Channel7 4;alias x d0;l r1 x:1 Channel7", "r0=nan r1=4"},
    {"l r0 db:0 Setting", "!IncorrectLogicType"},
    {"l r0 d5:0 Channel0", "!DeviceNotFound"},
    {"s db LineNumber 2;move r0 1;l r1 db LineNumber;s d2 LineNumber 99;l r2 d2 LineNumber", "r0=1 r1=2 r2=2"},
    {"s db Setting ninf;s db Mode 1", "Setting=-inf Mode=1"},
    {"ls r0 d0 0 Occupied", "!IncorrectLogicType"},
    {"ls r0 d5 0 Occupied", "!DeviceNotFound"},
    {"ss d0 0 On 1", "!DeviceNotSlotWriteable"},
    {"lr r0 d0 Contents 1", "!IncorrectReagentDevice"},
    {"lr r0 d0 4 1", "!UnhandledReagentMode"},
    {"rmap r0 d0 1", "!MemoryNotReadable"},
    // Batches
    {M "lb r0 M Setting Average;lb r1 M Setting Sum;lb r2 M Setting Minimum;lb r3 M Setting 3", "r0=3 r1=9 r2=-3 r3=7"},
    {M "lb r0 M Setting Count;move r1 1;lb r1 M Setting 5;lbn r2 M HASH(\"Two words\") Setting Sum", "r0=3 r1=0 r2=4"},
    {"lb r0 1 On Average;lb r1 1 On Sum;lb r2 1 On Minimum;lb r3 1 On Maximum;lb r4 1 On Count",
     "r0=nan r1=0 r2=0 r3=-inf r4=0"},
    {M "sb M Setting 2;sbn M HASH(\"Two words\") Setting 1;lb r0 M Setting Sum;sb 1 On 1", "r0=4"},
    {M "define N nan;s 11 Setting N;lb r0 M Setting Minimum;s d0 Setting N;lb r1 M Setting Maximum", "r0=5 r1=nan"},
    {M "sb M Setting pinf;lb r0 M Setting Minimum", "r0=0"},
    {"sbn HASH(\"StructureCircuitHousing\") HASH(\"Main\") Setting 3", "Setting=3"},
    {M "lb r0 M On Sum", "!IncorrectLogicType"},
    {M "sb M On 1", "!IncorrectLogicType"},
    {"lb r0 1 None Sum", "!LogicTypeIsNone"},
    {"lbn r0 1 1 None Sum", "r0=0"},
    {"lbs r0 1 0 Quantity Maximum;lbns r1 1 1 0 Quantity Average;sbs 1 0 On 1", "r0=-inf r1=nan"},
    {M "lbs r0 M 0 Quantity Sum", "!IncorrectLogicSlotType"},
    {M "lbns r0 M HASH(\"Two words\") 0 Quantity Sum", "!IncorrectLogicSlotType"},
    {M "sbs M 0 On 1", "!DeviceNotSlotWriteable"},
    // Cases that other emulators got wrong
    {"lb r0 HASH(\"StructureLogicSwitch\") Open Average; or r1 r0 r0; beq r1 1 4; move r2 7", "r0=nan r1=0 r2=7"},
    {"poke 3 42; move r1 3; get r0 db r1", "r0=42"},
    {"s db On 0; yield; move r0 1", "On=0 r0=0"},
    {"add r0 r0 1; add r1 r1 1; brlt r1 3 -2", "r0=3"},
    {"move sp 5; push 8; move sp 6; pop r0", "r0=8 r16=5"},
    {"mod r0 7 -3; mod r1 -7 -3", "r0=1 r1=-4"},
    {"srl r0 -1 1", "r0=9007199254740991"},
};

// Each family's s, b, br and b...al forms, where the game has them. N is NaN.
static const struct {
    const char *name, *forms, *true_of[3], *false_of[3];
} comparisons[] = {
    {"eq", "sbrl", {"1 1"}, {"1 2", "N N"}},
    {"ne", "sbrl", {"1 2", "N N"}, {"1 1"}},
    {"lt", "sbrl", {"1 2"}, {"1 1", "N 1"}},
    {"le", "sbrl", {"1 1", "1 2"}, {"2 1", "N 1"}},
    {"gt", "sbrl", {"2 1"}, {"1 1", "N 1"}},
    {"ge", "sbrl", {"1 1", "2 1"}, {"1 2", "N 1"}},
    {"eqz", "sbrl", {"0"}, {"1", "N"}},
    {"nez", "sbrl", {"-1", "N"}, {"0"}},
    {"ltz", "sbrl", {"-1"}, {"0", "N"}},
    {"lez", "sbrl", {"0", "-1"}, {"1", "N"}},
    {"gtz", "sbrl", {"1"}, {"0", "N"}},
    {"gez", "sbrl", {"0", "1"}, {"-1", "N"}},
    {"ap", "sbrl", {"100 101 0.01"}, {"100 102 0.01", "N 1 1"}},
    {"na", "sbrl", {"100 102 0.01"}, {"100 101 0.01", "N 1 1"}},
    {"apz", "sb", {"0 0", "5 1"}, {"0.001 0.01"}},
    {"naz", "sb", {"0.001 0.01"}, {"0 0", "5 1"}},
    {"nan", "sbr", {"N"}, {"pinf"}},
    {"nanz", "s", {"0"}, {"N"}},
    {"dse", "sbrl", {"d0", "db"}, {"d5", "d3"}},
    {"dns", "sbrl", {"d5", "0"}, {"d0", "10"}},
    {"dnvl", "b", {"d0 On", "db:0 On"}, {"d1 Pressure", "db:0 Channel0"}},
    {"dnvs", "b", {"d1 Pressure", "db:0 On"}, {"d0 Setting", "db:0 Channel0"}},
};

static const char *const unloadable[] = {"brapz", "brnaz", "bapzal", "bnazal"};

static void check_outcome(World *world, const char *script, const char *wanted) {
    const char *fault = "None";
    char *rest = formatted("%s", wanted);
    for (char *item; (item = strsep(&rest, " "));) {
        if (*item == '!') {
            fault = item + 1;
            continue;
        }
        const char *field = strsep(&item, "=");
        const double found = scene_get(world, formatted("ic.%s", field)), number = strtod(item, NULL);
        const bool near = fabs(number) < 1e9 && fabs(found - number) <= 1e-15 * fabs(number);
        ck_assert_msg(found == number || near || (isnan(found) && isnan(number)), "%s: %s is %.17g, not %s", script,
                      field, found, item);
    }
    const char *found = fault_name(chip_of(thing_named(world, "ic"))->fault);
    ck_assert_msg(!strcmp(found, fault), "%s: its error is %s, not %s", script, found, fault);
    ck_assert(scene_get(world, "ic.Error") == (strcmp(fault, "None") != 0));
}

static void check_script(const char *script, const char *wanted) {
    for (int general = 0; general < 2; general++) {
        World *world = rig_with(script);
        Program *program = chip_of(thing_named(world, "ic"))->program;
        for (uint32_t line = 0; general && line < program->statements.count; line++)
            program->quick[line].code = QUICK_GENERAL;
        scene_run(world, 1);
        check_outcome(world, script, wanted);
        world_destroy(world);
    }
}

START_TEST(each_case_gives_its_result) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) check_script(cases[i].script, cases[i].wanted);
}
END_TEST

static const char *mnemonic_of(const char *family, char form) {
    return formatted("%s%s%s", form == 's' ? "s" : form == 'r' ? "br" : "b", family, form == 'l' ? "al" : "");
}

static void check_comparison(const char *family, char form, const char *operands, bool holds) {
    const char *mnemonic = mnemonic_of(family, form);
    if (form == 's')
        check_script(formatted("define N nan;move r0 9;%s r0 %s", mnemonic, operands), formatted("r0=%d", holds));
    else
        check_script(formatted("define N nan;%s %s %d;move r0 1;move r1 1", mnemonic, operands, form == 'r' ? 2 : 3),
                     formatted("r0=%d r1=1 r17=%d", !holds, holds && form == 'l' ? 2 : 0));
}

START_TEST(each_comparison_sets_branches_and_links) {
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        for (const char *form = comparisons[i].forms; *form; form++) {
            for (const char *const *operands = comparisons[i].true_of; *operands; operands++)
                check_comparison(comparisons[i].name, *form, *operands, true);
            for (const char *const *operands = comparisons[i].false_of; *operands; operands++)
                check_comparison(comparisons[i].name, *form, *operands, false);
        }
    }
}
END_TEST

START_TEST(four_instructions_cannot_be_loaded) {
    for (size_t i = 0; i < 2 * COUNT_OF(unloadable); i++) {
        const char *script = formatted("%s r0 1%s", unloadable[i / 2], i % 2 ? " 0" : "");
        ScriptReport report;
        ck_assert(!script_check(&thing_type_table, script, strlen(script), &report));
        ck_assert_str_eq(report.error.code, i % 2 ? "IncorrectArgumentCount" : "Unknown");
        script_report_free(&report);
    }
}
END_TEST

START_TEST(the_tests_above_name_every_instruction) {
    Text tested = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) text_printf(&tested, ";%s;", cases[i].script);
    for (size_t i = 0; i < COUNT_OF(unloadable); i++) text_printf(&tested, ";%s;", unloadable[i]);
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        for (const char *form = comparisons[i].forms; *form; form++)
            text_printf(&tested, ";%s;", mnemonic_of(comparisons[i].name, *form));
    for (size_t i = 0; i < INSTRUCTION_COUNT; i++) {
        const char *mnemonic = instruction_table[i].mnemonic;
        ck_assert_msg(strstr(tested.items, formatted(";%s ", mnemonic)) ||
                          strstr(tested.items, formatted(";%s;", mnemonic)),
                      "no test has %s", mnemonic);
    }
    list_free(&tested);
}
END_TEST

TEST_SUITE("instructions", each_case_gives_its_result, each_comparison_sets_branches_and_links,
           four_instructions_cannot_be_loaded, the_tests_above_name_every_instruction)
