! Counts divisors with a subroutine that is given the loop's own variable, by reference.
program divisors
  implicit none
  integer, allocatable :: counts(:)
  character(8) :: mode
  integer :: i, n
  call get_command_argument(1, mode)
  n = merge(10000, 32000, mode == 'train')
  allocate (counts(n))
  do i = 1, n
    call count_divisors(i, counts(i))
  end do
  print '(3i12)', sum(counts), maxval(counts), maxloc(counts)
contains
  pure subroutine count_divisors(number, count)
    integer, intent(in) :: number
    integer, intent(out) :: count
    integer :: d
    count = 0
    do d = 1, number
      if (mod(number, d) == 0) count = count + 1
    end do
  end subroutine count_divisors
end program divisors
