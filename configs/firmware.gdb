# In gdb, with the firmware halted:  source firmware.gdb
# The header's words 3, 5 and 11 are the sizes of the buffer, the catalog and the counted section.
define selprof-dump
  set $selprof = (char *)&selprof_buffer
  if *$selprof != 0x7f
    echo The firmware has called no selected function yet.\n
  end
  dump binary memory $arg0 $selprof $selprof+((unsigned*)$selprof)[3]
  if ((unsigned*)$selprof)[5]
    append binary memory $arg0 &__start_selprof_catalog &__stop_selprof_catalog
  end
  if ((unsigned*)$selprof)[11]
    append binary memory $arg0 &__start_selprof_counted &__stop_selprof_counted
    set $counted = (unsigned *)&__start_selprof_counted
    while $counted < (unsigned *)&__stop_selprof_counted
      append binary memory $arg0 $counted[1]&~7 ($counted[1]&~7)+8
      set $counted += 2
    end
  end
end

document selprof-dump
Write the firmware's profile to a file, for `selprof report`.
Usage: selprof-dump FILE
end
