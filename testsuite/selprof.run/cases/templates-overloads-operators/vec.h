#pragma once

namespace ns
{

template <typename T> class Vec
{
  public:
    void push(T item)
    {
        items[count++] = item;
    }
    int size() const
    {
        return count;
    }

  private:
    T items[16] = {};
    int count = 0;
};

template <typename T> T larger(T a, T b)
{
    return a < b ? b : a;
}

} // namespace ns

void fill(ns::Vec<int> &ints);
