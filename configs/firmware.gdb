# In gdb, with the firmware halted:  source firmware.gdb
define selprof-dump
  set $selprof = (char *)&selprof_buffer
  dump binary memory $arg0 $selprof $selprof+((unsigned*)$selprof)[3]
  append binary memory $arg0 &__start_selprof_catalog &__stop_selprof_catalog
end

document selprof-dump
Write the firmware's profile to a file, for `selprof report`.
Usage: selprof-dump FILE
end
