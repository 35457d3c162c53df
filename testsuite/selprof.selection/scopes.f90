! Procedures of every kind in one module. Each line that defines one ends with a rule for it.
module app
  type account
  contains
    procedure :: close => close_account
    final :: drop
  end type
  interface
    module subroutine settle()
    end subroutine
    module subroutine audit() bind(c, name="Audit_Books")
    end subroutine
  end interface
  private :: secret
contains
  subroutine ordinary() ! app::ordinary
    call secret()
    call inner()
  contains
    subroutine inner() ! app::ordinary::inner
    end subroutine
  end subroutine
  subroutine secret() ! APP::Secret
  end subroutine
  subroutine exported() bind(c) ! app::exported
    call within()
  contains
    subroutine within() ! app::exported::within
    end subroutine
  end subroutine
  subroutine renamed() bind(c, name="Other") ! rena*
  end subroutine
  subroutine close_account(self) ! app::close_account
    class(account) :: self
  end subroutine
  subroutine drop(self) ! app::drop
    type(account) :: self
  end subroutine
end module ! app::__final_*

submodule(app) books
contains
  module subroutine settle() ! app::books::settle
    call helper()
    call bound()
  end subroutine
  subroutine helper() ! app::helper
  end subroutine
  subroutine bound() ! __app.books_MOD_bound
  end subroutine
end submodule

submodule(app:books) deeper
contains
  module subroutine audit() bind(c, name="Audit_Books") ! app::audit
  end subroutine
end submodule

program main
  use app
  type(account) :: one
  call ordinary(); call exported(); call renamed(); call settle(); call audit(); call one%close()
end
