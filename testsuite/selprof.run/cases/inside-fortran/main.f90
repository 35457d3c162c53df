! A loop, an array statement and a call are rows. The expectations name lines.
module grid
  implicit none
  real :: cells(40, 40) = 1
contains
  subroutine touch(row)
    integer, intent(in) :: row
    cells(row, 1) = cells(row, 1) + 1
  end subroutine

  subroutine relax(rounds)
    integer, intent(in) :: rounds
    integer :: round
    do round = 1, rounds
      cells = cells * 0.5 + 1
      call touch(round)
      if (round == 7) exit
    end do
  end subroutine
end module

program main
  use grid
  call relax(5)
  call relax(9)
  print '(f8.2)', sum(cells)
end program
