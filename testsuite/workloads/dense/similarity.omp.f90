! Changes the basis of a matrix by two products, with explicit-shape arrays, and prints its trace.
subroutine multiply(n, a, b, c)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n), b(n, n)
  real(8), intent(out) :: c(n, n)
  integer :: i, j, k
  !$omp parallel do private(i, k)
  do j = 1, n
    do i = 1, n
      c(i, j) = 0
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine multiply

program similarity
  implicit none
  real(8), allocatable :: a(:, :), q(:, :), t(:, :)
  character(8) :: mode
  integer :: i, j, n
  call get_command_argument(1, mode)
  n = merge(90, 800, mode == 'train')
  allocate (a(n, n), q(n, n), t(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = 1d0 / (i + j)
      q(i, j) = mod(i * j, 17) / 17d0 - 0.5d0
    end do
  end do
  call multiply(n, q, a, t)
  call multiply(n, t, q, a)
  print '(es25.17)', sum([(a(i, i), i=1, n)])
end program similarity
