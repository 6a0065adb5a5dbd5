/* The man page and the completions, as man and the shells see them; and the order of arguments. */
#include "tests/support/harness.h"

#include "cli/command_line.h"
#include "formats/registry.h"
#include "ui/commands/commands.h"

#define MANUAL "\"$(dirname '" PROFVIEW_BINARY "')\"/manual"

static void assert_has_word(const char *text, const char *before, const char *word) {
    const char *wanted = keep(string_format("%s%s", before, word));
    for (const char *at = text; (at = strstr(at, wanted)); at++)
        if (strchr(" \t\n", at[strlen(wanted)]))
            return;
    fail_msg("\"%s\" is missing", wanted);
}

static void assert_has_options(const char *text, const struct subcommand *subcommand) {
    for (const struct option *option = subcommand->options; option->name; option++)
        assert_has_word(text, "--", option->name);
    for (const struct option *option = common_options; option->name; option++)
        assert_has_word(text, "--", option->name);
    for (const struct setting *setting = query_settings; setting->name; setting++)
        assert_has_word(text, "--", setting->name);
}

static void assert_has_command(void *page, const struct command *command) {
    assert_has_word(page, "\n       ", command->name);
}

TEST(the_man_page_has_everything_and_no_warning) {
    const struct outcome man =
        shell("LC_ALL=C MANWIDTH=80 man --warnings -l " MANUAL "/profview.1");
    assert_int_equal(man.status, 0);
    assert_string_equal(man.err, "");
    char *page = keep(string_copy(man.out));
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        assert_has_word(page, "profview ", (*subcommand)->name);
        assert_has_options(page, *subcommand);
    }
    for (const struct format *const *format = all_formats; *format; format++)
        assert_has_word(page, "\n       ", (*format)->name);
    commands_visit(assert_has_command, page);
    assert_contains(page, "[k, Up]");
    assert_contains(page, "[1 flame, 2 top,");
}

TEST(bash_offers_every_option_of_a_subcommand) {
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++)
        assert_has_options(shell_ok(". " MANUAL "/profview.bash; COMP_WORDS=(profview %s --); "
                                    "COMP_CWORD=2; _profview profview --; echo \"${COMPREPLY[*]}\"",
                                    (*subcommand)->name),
                           *subcommand);
}

/* Starts a shell in a terminal, where `profview` only records its arguments, and presses Tab at
 * the end of each line. */
static void assert_completes(const char *program, const char *options, const char *set_up) {
    static const char *const cases[][2] = {
        {"conv", "convert"},
        {"--upw", "--upward"},
        {"top --so", "top --sort"},
        {"top --sort c", "top --sort cum"},
        {"top --sort=c", "top --sort=cum"},
        {"--focus x tree --min", "--focus x tree --min-percent"},
        {"--view top --upw", "--view top --upward"},
        {"--theme mono", "--theme monochrome"},
        {"info --input-format speeds", "info --input-format speedscope"},
        {"top --granularity bi", "top --granularity binary"},
        {"top --symbols un", "top --symbols unpacked"},
        {"convert -o unu", "convert -o unusual.pprof"},
        {"unu", "unusual.pprof"},
        {"diff a unu", "diff a unusual.pprof"},
    };
    require_program(program);
    struct buffer keys = {0}, expected = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_printf(&keys, " 'profview %s' Tab Enter", cases[i][0]);
        buffer_printf(&expected, "%s\n", cases[i][1]);
    }
    const char *script = keep(buffer_detach(&keys));
    const char *lines = keep(buffer_detach(&expected));
    assert_string_equal(
        shell_ok("export HOME=$SCRATCH/%s; mkdir -p $HOME/{bin,unpacked} && cd $HOME && "
                 "unset XDG_CONFIG_HOME XDG_DATA_HOME; cp " MANUAL
                 "/* . && touch unusual.pprof log; "
                 "mkdir -p .local/share/fish/generated_completions; "
                 "printf '#!/bin/sh\\necho \"$*\" >>log\\n' >bin/profview; chmod +x bin/profview; "
                 "t() { tmux -f /dev/null -S tmux \"$@\"; }; trap 't kill-server' EXIT; "
                 "await() { for i in {1..1200}; do [ -e $1 ] && break; sleep 0.05; done; }; "
                 "t new-session -d -x 200 env PATH=$HOME/bin:/usr/bin:/bin $(command -v %s) %s; "
                 "t send-keys '%s; touch ready' Enter; await ready; "
                 "t send-keys %s 'touch done' Enter; await done; sed 's,[/=]$,,' log",
                 program, program, options, set_up, script),
        lines);
}

TEST(bash_completes) {
    assert_completes("bash", "--norc", ". ./profview.bash");
}

TEST(zsh_completes) {
    assert_completes("zsh", "-f", "fpath=(~ $fpath); autoload compinit; compinit -u -D");
}

TEST(fish_completes) {
    assert_completes("fish", "", "source profview.fish");
}

TEST(options_may_come_before_the_subcommand) {
    scratch_file("top", SPAN("main;work 3\nmain;top 2\n"));
    const char *row = "\nwork\t3\t3\t";
    assert_contains(shell_ok("profview --format tsv --sort name top $SCRATCH/top"), row);
    assert_contains(shell_ok("profview -n1 --format=tsv top $SCRATCH/top"), row);
    assert_string_equal(shell_ok("profview --focus top --to folded convert $SCRATCH/top"),
                        "main;top 2\n");
}

TEST(words_after_two_dashes_are_inputs) {
    scratch_file("top", SPAN("main 3\n"));
    scratch_file("-n", SPAN("main 4\n"));
    assert_contains(shell_ok("cd $SCRATCH && profview --format tsv -- top"), "main\t3\t3");
    assert_contains(shell_ok("cd $SCRATCH && profview top --format tsv -- top -n"), "main\t7\t7");
}

TEST(a_misplaced_option_is_told_where_it_belongs) {
    assert_refused(shell("profview info --invert x"),
                   "--invert is an option of convert, tree, view, not of info");
    assert_refused(shell("profview top --fokus=x"), "unknown option --fokus;");
    assert_refused(shell("profview top -focus x"), "--focus takes two dashes");
}

TEST(help_is_a_subcommand_too) {
    assert_string_equal(shell_ok("profview help top"), shell_ok("profview top --help"));
    assert_string_equal(shell_ok("profview help"), shell_ok("profview -h"));
    assert_refused(shell("profview help nothing"), "no command \"nothing\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_man_page_has_everything_and_no_warning),
        cmocka_unit_test(bash_offers_every_option_of_a_subcommand),
        cmocka_unit_test(bash_completes),
        cmocka_unit_test(zsh_completes),
        cmocka_unit_test(fish_completes),
        cmocka_unit_test(options_may_come_before_the_subcommand),
        cmocka_unit_test(words_after_two_dashes_are_inputs),
        cmocka_unit_test(a_misplaced_option_is_told_where_it_belongs),
        cmocka_unit_test(help_is_a_subcommand_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
