! Follows many orbits of a map with a pure function, and sums what they come to.
program orbits
  implicit none
  real(8), allocatable :: ends(:)
  real(8) :: total
  character(8) :: mode
  integer :: i, n
  call get_command_argument(1, mode)
  n = merge(2000, 20000, mode == 'train')
  allocate (ends(n))
  total = 0
  do i = 1, n
    ends(i) = follow(1d0 * i / n, 2500)
    total = total + ends(i)
  end do
  print '(2es25.17)', total, ends(n / 2)
contains
  pure real(8) function follow(start, steps)
    real(8), intent(in) :: start
    integer, intent(in) :: steps
    integer :: k
    follow = start
    do k = 1, steps
      follow = sin(2.9d0 * follow) + 0.01d0
    end do
  end function follow
end program orbits
