! As named.c, with a sum in a dummy argument.
module kernels
  implicit none
  integer, parameter :: slots = 64
  double precision :: work(slots)
contains
  subroutine dot(samples, count, total)
    integer :: count, i
    double precision :: samples(count), total
    do i = 1, count
      total = total + samples(i) * samples(i)
    end do
  end subroutine

  subroutine stack(results, count)
    integer :: count, i, top, rest, j
    double precision :: results(count)
    do i = 1, count
      top = slots + 1
      rest = i
      do while (rest > 0)
        top = top - 1
        work(top) = mod(rest, 3)
        rest = rest / 2
      end do
      do j = top, slots
        results(i) = results(i) / 2 + work(j)
      end do
    end do
  end subroutine
end module

program named
  use kernels
  double precision :: samples(20000), total
  do i = 1, 20000
    samples(i) = mod(i * 7919, 101) / 2d0
  end do
  total = 1
  call dot(samples, 20000, total)
  call stack(samples, 20000)
  print *, total, samples(::499), work(slots)
end program
