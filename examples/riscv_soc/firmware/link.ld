ENTRY(reset_handler)

SECTIONS
{
    . = 0;
    .text : { *(.text.reset) *(.text*) }
    .data : { *(.rodata* .srodata* .data* .sdata* .sbss* .bss*) }
}
