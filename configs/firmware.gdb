# In gdb, with the firmware halted:  source firmware.gdb
# The header's word 31 is the buffer's size. Words 5 to 8 bound the catalog and the counted section.
define selprof-dump
  set $selprof = (unsigned *)&selprof_buffer
  if *(char *)$selprof != 0x7f
    echo The firmware has called no selected function yet.\n
  else
    dump binary memory $arg0 $selprof (char*)$selprof+$selprof[31]
    if $selprof[5]
      append binary memory $arg0 $selprof[5] $selprof[6]
    end
    set $counted = (unsigned *)$selprof[7]
    if $counted < $selprof[8]
      append binary memory $arg0 $counted $selprof[8]
    end
    while $counted < $selprof[8]
      append binary memory $arg0 $counted[1]&~7 ($counted[1]&~7)+8
      set $counted += 2
    end
  end
end

document selprof-dump
Write the firmware's profile to a file, for `selprof report`.
Usage: selprof-dump FILE
end
