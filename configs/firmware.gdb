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

# Word 9 is below 512 while the runtime is at work. Word 38 is the time at which the figures start.
define selprof-reset
  set $selprof = (unsigned *)&selprof_buffer
  while *(char *)$selprof == 0x7f && $selprof[9] < 512
    stepi
  end
  set $selprof_start = $selprof[38]
  call (void)selprof_reset()
  if $selprof[38] == $selprof_start
    echo The figures may not have been reset. If unprivileged code is running, halt elsewhere.\n
  end
end

document selprof-reset
Make later profiles start from now. This first finishes any probe that the firmware is in.
Usage: selprof-reset
end
