export interface Order {
  day: number;
  items: number;
  price: number;
  express: boolean;
  returned: boolean;
}

export interface Figure {
  name: string;
  prefix: string;
  total: number;
  byDay: number[];
}

const DAYS = 14;

export function makeOrders(count: number): Order[] {
  return Array.from({ length: count }, () => ({
    day: Math.floor(DAYS * Math.random() ** 0.75),
    items: 1 + Math.floor(6 * Math.random() ** 2),
    price: 8 + Math.round(200 * Math.random() ** 3),
    express: Math.random() < 0.2,
    returned: Math.random() < 0.03,
  }));
}

export function summarise(orders: readonly Order[]): Figure[] {
  function figure(name: string, prefix: string, amount: (order: Order) => number): Figure {
    const byDay = Array.from({ length: DAYS }, () => 0);
    for (const order of orders) byDay[order.day] += amount(order);
    return { name, prefix, byDay, total: byDay.reduce((sum, value) => sum + value) };
  }
  return [
    figure('Revenue', '$', (order) => order.price),
    figure('Orders', '', () => 1),
    figure('Items', '', (order) => order.items),
    figure('Express orders', '', (order) => Number(order.express)),
    figure('Returns', '', (order) => Number(order.returned)),
    figure('Refunds', '$', (order) => (order.returned ? order.price : 0)),
  ];
}

/** Parses one export again and again, without yielding, to stand in for a very large one. */
export function parseFor(milliseconds: number): { orders: Order[]; megabytes: number } {
  const until = performance.now() + milliseconds;
  const text = JSON.stringify(makeOrders(6000 + Math.floor(6000 * Math.random())));
  let orders: Order[];
  let megabytes = 0;
  do {
    orders = JSON.parse(text) as Order[];
    megabytes += text.length / 1e6;
  } while (performance.now() < until);
  return { orders, megabytes };
}
