// The chip's errors, under the game's names. Saved worlds carry these numbers, which are the game's too.
#pragma once

// X(name, number, what it means). The kinds that the game is not known to raise are left out.
#define FAULTS(X)                                                                                                      \
    X(None, 0, "no error")                                                                                             \
    X(Unknown, 1, "the game fails here without saying why")                                                            \
    X(IncorrectVariable, 2, "not a name, register or number that can stand here")                                      \
    X(IncorrectLogicType, 4, "the device does not offer that field")                                                   \
    X(IncorrectLogicSlotType, 5, "a device lacks that slot, or that field of it")                                      \
    X(IncorrectArgumentCount, 6, "wrong number of operands")                                                           \
    X(JumpTagDuplicate, 8, "the label is repeated")                                                                    \
    X(UnrecognisedInstruction, 9, "not an instruction")                                                                \
    X(IndexOutOfRange, 10, "a housing has pins d0 to d5")                                                              \
    X(OutOfRegisterBounds, 11, "a chip has registers r0 to r17")                                                       \
    X(OutOfDeviceBounds, 12, "the register does not hold a pin's number, 0 to 5")                                      \
    X(UnhandledReagentMode, 14, "reagent modes run from 0 to 3")                                                       \
    X(IncorrectReagentDevice, 15, "the device holds no reagents")                                                      \
    X(ChipCatchingFire, 16, "hcf has stopped the chip")                                                                \
    X(StackOverFlow, 17, "the address is past the last, which is 511 on a chip")                                       \
    X(StackUnderFlow, 18, "the address is below 0")                                                                    \
    X(ExtraDefine, 19, "the define is repeated")                                                                       \
    X(DeviceListNull, 20, "the housing has no cable")                                                                  \
    X(DeviceNotSlotWriteable, 22, "the device has no slot that can be written")                                        \
    X(ShiftOverflow, 23, "a number is too large for a bit operation")                                                  \
    X(ShiftUnderflow, 24, "a number is too small for a bit operation")                                                 \
    X(DeviceNotFound, 25, "no such device on the housing's cable network")                                             \
    X(MemoryNotReadable, 26, "the device has no memory to read")                                                       \
    X(MemoryNotWriteable, 27, "the device has no memory to write")                                                     \
    X(InvalidStringLength, 28, "STR takes at most 6 characters")                                                       \
    X(InvalidStringNonAscii, 30, "STR takes only ASCII")                                                               \
    X(InvalidProcessBinary, 32, "a binary number has 1 to 64 digits")                                                  \
    X(InvalidPreprocessHex, 33, "a hex number has 1 to 16 digits")                                                     \
    X(LogicTypeIsNone, 34, "field 0 is None, which no device has")                                                     \
    X(PayloadOverflow, 35, "the field of bits runs past bit 52")                                                       \
    X(InvalidInteger, 37, "not a name, register or 32-bit whole number")

typedef enum {
#define X(name, number, meaning) FAULT_##name = (number),
    FAULTS(X)
#undef X
} Fault;

const char *fault_name(Fault fault); // NULL for a number that is no fault
const char *fault_meaning(Fault fault);
