! Two modules, of which one holds hooks, and a function that is given constants by reference.
module hooks
  implicit none
contains
  subroutine note(name, line)
    character(*) :: name
    integer :: line
    print '(a, "@", i0)', name, line
  end subroutine

  subroutine show(number)
    integer :: number
    print '("<", i0, ">")', number
  end subroutine
end module

module shapes
  implicit none
  integer :: level = 0
contains
  subroutine grow(amount)
    integer :: amount
    level = level + amount
  end subroutine

  subroutine grow_by(amount, more)
    integer :: amount, more
    level = level + amount + more
  end subroutine
end module

integer function power(base, exponent)
  implicit none
  integer :: base, exponent, i
  power = 1
  do i = 1, exponent
    power = power * base
  end do
end function

program modules
  use shapes
  implicit none
  integer, external :: power
  integer :: first, second, third

  call start()
  first = power(level, 3)
  second = power(level + 0, 3)
  third = power(level, 4)
  print *, level, first, second, third
contains
  subroutine start()
    call grow(1)
  end subroutine
end program
