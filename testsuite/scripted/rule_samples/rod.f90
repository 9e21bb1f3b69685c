! A time-step loop whose state is in an allocatable array, a common block and three kinds of argument.
module rod
  implicit none
  double precision, allocatable :: heat(:, :)
contains
  subroutine advance(step)
    integer :: step, i, ticks
    common /clock/ ticks
    heat(1, 2) = mod(step, 17)
    do i = 2, size(heat, 1) - 1
      heat(i, 2) = (heat(i - 1, 2) + heat(i, 2) + heat(i + 1, 2)) / 3
    end do
    ticks = ticks + 3
  end subroutine

  subroutine simulate(steps, wear, n, peaks, total)
    integer :: steps, n, step, ticks
    double precision :: wear(n), peaks(:), total
    common /clock/ ticks
    do step = 1, steps
      call advance(step)
      wear(n) = wear(n) + heat(20, 2)
      peaks(3) = peaks(3) + heat(5, 2)
      total = total + wear(n)
      print *, ticks, wear(n), peaks(3), total
    end do
  end subroutine
end module

program main
  use rod
  double precision :: wear(10) = 0, peaks(3) = 0, total = 0
  allocate(heat(2000, 2), source=0d0)
  call simulate(2000, wear, 10, peaks, total)
end program
