/* The texts are objdump's for the same bytes. */
#include "tests/support/harness.h"

#include "symbols/disassembly/decoder.h"

#include <elf.h>

static struct decoder *open_decoder(unsigned machine) {
    struct error error;
    struct decoder *decoder = decoder_new(machine, &error);
    assert_non_null(decoder);
    return decoder;
}

TEST(x86_is_spelled_as_objdump_spells_it) {
    const struct {
        struct span bytes;
        const char *text;
    } cases[] = {
        {SPAN("\xc5\x7b\x93\xc9"), "kmovd  %k1,%r9d"},
        {SPAN("\xc4\xe1\xfb\x92\xd1"), "kmovq  %rcx,%k2"},
        {SPAN("\xc4\xe1\xf9\x98\xc8"), "kortestd %k0,%k1"},
        {SPAN("\x62\xb3\x6d\x22\x3e\x4c\x57\xfe\x04"),
         "vpcmpnequb -0x40(%rdi,%r10,2),%ymm18,%k1{%k2}"},
        {SPAN("\x62\xd1\x65\x48\x74\x85\x01\x10\x00\x00"), "vpcmpeqb 0x1001(%r13),%zmm3,%k0"},
        {SPAN("\x62\x92\x7e\x20\x26\xc1"), "vptestnmb %ymm25,%ymm16,%k0"},
        {SPAN("\x62\xe3\x55\x48\x25\x2c\x24\x96"), "vpternlogd $0x96,(%rsp),%zmm5,%zmm21"},
        {SPAN("\x48\x89\xe5"), "mov    %rsp,%rbp"},
        {SPAN("\x48\xc7\x45\xf8\x01\x00\x00\x00"), "movq   $0x1,-0x8(%rbp)"},
        {SPAN("\x48\x83\xe4\xf0"), "and    $0xfffffffffffffff0,%rsp"},
        {SPAN("\x83\xf8\xff"), "cmp    $0xffffffff,%eax"},
        {SPAN("\x48\x8d\x14\xc5\x00\x00\x00\x00"), "lea    0x0(,%rax,8),%rdx"},
        {SPAN("\x41\x8b\x45\x00"), "mov    0x0(%r13),%eax"},
        {SPAN("\x0f\xb6\x0c\x07"), "movzbl (%rdi,%rax,1),%ecx"},
        {SPAN("\x48\xd3\x20"), "shlq   %cl,(%rax)"},
        {SPAN("\xd1\xea"), "shr    %edx"},
        {SPAN("\x64\x48\x8b\x04\x25\x28\x00\x00\x00"), "mov    %fs:0x28,%rax"},
        {SPAN("\xff\x50\x08"), "call   *0x8(%rax)"},
        {SPAN("\x3e\xff\xe0"), "notrack jmp *%rax"},
        {SPAN("\xf0\x0f\xb1\x17"), "lock cmpxchg %edx,(%rdi)"},
        {SPAN("\x66\x48\x0f\x6e\xd0"), "movq   %rax,%xmm2"},
        {SPAN("\x48\x0f\x45\xfe"), "cmovne %rsi,%rdi"},
        {SPAN("\x48\x98"), "cltq"},
        {SPAN("\x66\x90"), "xchg   %ax,%ax"},
        {SPAN("\x0f\x1f\x40\x00"), "nopl   0x0(%rax)"},
        {SPAN("\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00"), "data16 cs nopw 0x0(%rax,%rax,1)"},
        {SPAN("\xc4\xe2\xf5\xb8\x06"), "vfmadd231pd (%rsi),%ymm1,%ymm0"},
        {SPAN("\x62\xe1\xf5\x20\xef\x4c\x17\xfe"), "vpxorq -0x40(%rdi,%rdx,1),%ymm17,%ymm17"},
        {SPAN("\xc4\xe2\x6d\x92\x04\x88"), "vgatherdps %ymm2,(%rax,%ymm1,4),%ymm0"},
    };
    struct decoder *decoder = open_decoder(EM_X86_64);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        assert_int_equal(decoder_take(decoder, cases[i].bytes, 0, &text).size,
                         cases[i].bytes.length);
        assert_string_equal(keep(buffer_detach(&text)), cases[i].text);
    }
    decoder_free(decoder);
}

TEST(instructions_too_new_for_capstone_keep_their_length) {
    const struct span cases[] = {
        SPAN("\xc5\xfb\x93\xc0"),                                 /* kmovd */
        SPAN("\x62\xf3\x55\x48\x25\x8c\x47\x34\x12\x00\x00\x96"), /* vpternlogd */
        SPAN("\x62\xb2\x7e\x20\x26\xc0"),                         /* vptestnmb */
        SPAN("\x62\xf2\x75\x48\x50\x15\x10\x00\x00\x00"),         /* vpdpbusd */
        SPAN("\x0f\x01\xee"),                                     /* rdpkru */
        SPAN("\x66\x44\x0f\x3a\xce\xc9\x03"),                     /* gf2p8affineqb */
        SPAN("\x66\x0f\x38\xf8\x08"),                             /* movdir64b */
    };
    struct decoder *decoder = open_decoder(EM_X86_64);
    struct buffer code = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_clear(&code);
        buffer_add(&code, cases[i]);
        buffer_add_text(&code, "\x90\x90\x90\x90\x90\x90");
        assert_int_equal(decoder_take(decoder, buffer_span(&code), 0, &text).size, cases[i].length);
    }
    buffer_release(&code);
    buffer_release(&text);
    decoder_free(decoder);
}

TEST(any_bytes_are_taken_within_their_bounds) {
    static const unsigned machines[] = {EM_X86_64, EM_AARCH64};
    uint64_t seed = 1;
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        struct decoder *decoder = open_decoder(machines[i]);
        for (int round = 0; round < 100000; round++) {
            const uint64_t words[] = {random_next(&seed), random_next(&seed)};
            const size_t length = 1 + random_next(&seed) % sizeof words;
            char *bytes = memcpy(allocate(length, 1), words, length);
            buffer_clear(&text);
            assert_in_range(decoder_take(decoder, (struct span){bytes, length}, 0x1000, &text).size,
                            1, length);
            assert_true(text.length > 0);
            free(bytes);
        }
        decoder_free(decoder);
    }
    buffer_release(&text);
}

TEST(other_processors_are_refused) {
    struct error error;
    assert_null(decoder_new(EM_RISCV, &error));
    assert_contains(error.text, "x86-64 and arm64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_is_spelled_as_objdump_spells_it),
        cmocka_unit_test(instructions_too_new_for_capstone_keep_their_length),
        cmocka_unit_test(any_bytes_are_taken_within_their_bounds),
        cmocka_unit_test(other_processors_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
