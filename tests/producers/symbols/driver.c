/* Stands for a kernel, or with -DMODULE for one of its modules. */
#include "mix.h"

#ifdef MODULE
__attribute__((section(".gnu.linkonce.this_module"))) char this_module[64] = "driver";
#else
__asm__(".text\n.globl _text, _stext\n_text:\n_stext:\n.fill 64, 1, 0\n");
#endif

unsigned probe(unsigned state) {
    return state * 3 + 1;
}

unsigned transmit(unsigned state, unsigned word) {
    return mix(state, word);
}
