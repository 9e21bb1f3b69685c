! Loop variables are passed by reference, with and without INTENT, and loops print and stop.
! parallel: fill total show find columns
! sequential: skip
module loops
  implicit none
contains
  pure real(8) function settle(k)
    integer, intent(in) :: k
    integer :: j
    settle = k
    do j = 1, 300
      settle = sin(settle) + 1d-3 * k
    end do
  end function settle

  real(8) function plain(k)
    integer :: k
    plain = settle(k)
  end function plain

  subroutine advance(k)
    integer :: k
    if (settle(k) > 0.5d0) k = k + 1
  end subroutine advance

  subroutine fill(a)
    real(8), intent(out) :: a(:)
    integer :: i
    do i = size(a), 1, -1
      a(i) = settle(i)
    end do
    print *, i
  end subroutine fill

  real(8) function total(n)
    integer :: n, i
    character(4) :: text = '   7'
    read (text, *) i
    total = i
    do i = 1, n
      total = total + plain(i)
    end do
  end function total

  subroutine show(a)
    real(8), intent(in) :: a(:)
    integer :: i
    do i = 1, size(a)
      write (*, '(i4, a, es25.17)') i, ':', settle(int(100 * a(i)))
    end do
  end subroutine show

  integer function find(n, least)
    integer, intent(in) :: n
    real(8), intent(in) :: least
    integer :: i
    do i = 1, n
      if (settle(i) > least) exit
    end do
    find = i
  end function find

  pure subroutine column(c, j)
    real(8), intent(inout) :: c(:)
    integer, intent(in) :: j
    c = c + settle(j)
  end subroutine column

  subroutine columns(grid)
    real(8), intent(inout) :: grid(:, :)
    integer :: j
    do j = 1, size(grid, 2)
      call column(grid(:, j), j)
    end do
  end subroutine columns

  subroutine skip(n)
    integer :: n, i
    i = 1
    do while (i < n)
      call advance(i)
      i = i + 1
    end do
    print *, i
  end subroutine skip
end module loops

program by_reference
  use loops
  implicit none
  real(8) :: a(100), grid(3, 50)
  call fill(a)
  call show(a(::2))
  grid = 1
  call columns(grid)
  call skip(100)
  print *, total(100), find(1000, 0.9d0), sum(grid)
end program by_reference
