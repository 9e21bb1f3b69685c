! Relaxes a field by Jacobi's method, in a module procedure with assumed-shape arrays.
module field
  implicit none
contains
  subroutine sweep(new, old)
    real(8), intent(inout) :: new(:, :)
    real(8), intent(in) :: old(:, :)
    integer :: i, j
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        new(i, j) = sqrt((old(i - 1, j)**2 + old(i + 1, j)**2 + old(i, j - 1)**2 + old(i, j + 1)**2) / 4)
      end do
    end do
  end subroutine sweep
end module field

program relax
  use field
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  character(8) :: mode
  integer :: round
  call get_command_argument(1, mode)
  allocate (a(400, 400), b(400, 400))
  a = 1
  a(1, :) = 50
  b = a
  do round = 1, merge(100, 1200, mode == 'train')
    call sweep(b, a)
    call sweep(a, b)
  end do
  print '(es25.17)', a(10, 200)
end program relax
