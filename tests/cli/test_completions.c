// The completions, in the real shells.
#include "tests/support/process.h"
#include "tests/support/suite.h"

// Each takes the folder of completions and a command line, and prints what a tab at its end offers.
static const char in_bash[] = "read -ra COMP_WORDS <<<\"$1\"; [[ $1 == *' ' ]] && COMP_WORDS+=('')\n"
                              "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                              "source \"$0/bash-completion/completions/${COMP_WORDS[0]}\"\n"
                              "\"_${COMP_WORDS[0]//-/_}\"; echo \"${COMPREPLY[*]}\"";
static const char in_fish[] = "set fish_function_path $__fish_data_dir/functions; source "
                              "$argv[1]/fish/vendor_completions.d/(string split ' ' $argv[2])[1].fish\n"
                              "complete -C $argv[2]";
// zsh completes only at a terminal. Its first key completes; its second prints the line and leaves.
static const char in_zsh[] =
    "zmodload zsh/zpty; export FOLDER=$0 TERM=dumb; zpty shell zsh -f -i\n"
    "zpty -w shell 'fpath=($FOLDER/zsh/vendor-completions $fpath); autoload compinit; compinit -uD;"
    " leave() { print -r -- \"<$BUFFER>\" END$((6 * 7)); exit }; zle -N leave; bindkey -e;"
    " bindkey \"^G\" leave; PS1=READY$((6 * 7))'\n"
    "zpty -r shell text '*READY42*'; zpty -wn shell \"$1\"$'\\t\\a'\n"
    "zpty -r shell text '*END42*'; print -r -- $text";

static const char *make_completions(void) {
    const char *folder = temp_path("share");
    assert_status(run_program(ATMOS_SOURCE_DIR "/deploy/completions", ATMOS_BIN_DIR, folder), 0);
    return folder;
}

START_TEST(each_shell_completes_commands_and_their_own_options) {
    static const char *const cases[][2] = {
        {"atmosd repl", "replay"},
        {"atmosd serve --observer-t", "--observer-token-file"},
        {"atmosd run --trace-c", "--trace-chip"},
        {"atmosctl --state press insp", "inspect"},
        {"atmosctl status --token-f", "--token-file"},
        {"atmos-soak --token-f", "--token-file"},
    };
    const char *folder = make_completions();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_contains(run_program("bash", "-c", in_bash, folder, cases[i][0]).out, cases[i][1]);
        assert_contains(run_program("zsh", "-fc", in_zsh, folder, cases[i][0]).out, cases[i][1]);
        if (strstr(cases[i][0], "--state press")) continue; // fish takes any word for the method
        assert_contains(run_program("fish", "--no-config", "-c", in_fish, folder, cases[i][0]).out, cases[i][1]);
    }
    ck_assert_str_eq(run_program("bash", "-c", in_bash, folder, "atmosd check --trace").out, "\n");
    ck_assert_str_eq(run_program("bash", "-c", in_bash, folder, "atmosd run --ticks ").out, "\n");
    ck_assert(!strstr(run_program("fish", "--no-config", "-c", in_fish, folder, "atmosd check --trace").out, "chip"));
}
END_TEST

TEST_SUITE("completions", each_shell_completes_commands_and_their_own_options)
