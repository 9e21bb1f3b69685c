! Counts up each of 128 keys of a Redis server. Usage: remote SOCKET
program remote
  use iso_c_binding
  implicit none
  interface
    type(c_ptr) function connect(path) bind(c, name="redisConnectUnix")
      import
      character(kind=c_char) :: path(*)
    end function
    type(c_ptr) function command(db, format, key) bind(c, name="redisCommand")
      import
      type(c_ptr), value :: db
      character(kind=c_char) :: format(*)
      integer(c_int), value :: key
    end function
    subroutine release(reply) bind(c, name="freeReplyObject")
      import
      type(c_ptr), value :: reply
    end subroutine
  end interface
  type, bind(c) :: answer
    integer(c_int) :: kind
    integer(c_long_long) :: number
  end type
  character(200) :: path
  type(c_ptr) :: db, reply
  type(answer), pointer :: counted
  integer :: key, total
  call get_command_argument(1, path)
  db = connect(trim(path) // c_null_char)
  total = 0
  do key = 0, 127
    reply = command(db, "INCR key:%d" // c_null_char, key)
    call c_f_pointer(reply, counted)
    total = total + int(counted%number) * key
    call release(reply)
  end do
  print *, total
end program
