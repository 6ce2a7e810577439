// Methods read and change their object, wherever it lives.
#include "put.hlsli"

struct Account
{
  int balance;
  int history[2];

  int get() { return balance; }
  bool take(int amount)
  {
    if (amount > get())
      return false;
    history[1] = history[0];
    this.history[0] = amount;
    balance -= amount;
    return true;
  }
  Account doubled();
  static Account open(int balance)
  {
    Account account = { balance, 0, 0 };
    return account;
  }
  static const int LIMIT = 1000;
};

Account Account::doubled()
{
  Account other = this;
  other.balance *= 2;
  return other;
}

struct Bank { Account accounts[2]; };

//! buffer stored 40 0 0
//! expect stored 25 15 0
RWStructuredBuffer<Account> stored;

[numthreads(1, 1, 1)]
void main()
{
  Account a = Account::open(hide(100));
  put(a.take(30));                                            //= true
  put(a.take(80));                                            //= false
  put(a.take(5));                                             //= true
  put(int3(a.get(), a.history[0], a.history[1]));             //= 65 5 30
  put(a.doubled().doubled().get());                           //= 260
  put(a.balance + Account::LIMIT);                            //= 1065

  Bank bank = { a, a };
  bank.accounts[hide(1)].take(60);
  put(int2(bank.accounts[0].get(), bank.accounts[1].get()));  //= 65 5
  stored[0].take(15);
}
