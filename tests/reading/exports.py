"""Ways in which shops, surveys and spreadsheets save the same baskets."""

import csv
import io
import random

GOODS = ["whole milk", "bread", "eggs", "butter", "beer", "cola", "orange juice", "apples", "tea"]
GOODS += ["coffee", "rice", "pasta", "olive oil", "yogurt", "honey", "salt"]
FIRST_NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lou"]
LAST_NAMES = ["Lee", "Wong", "Diaz", "Khan", "Roy", "Berg", "Cole", "Dunn", "Ito", "Gray"]


def some_baskets(count, seed=0):
    draw = random.Random(seed)
    weights = [1 / (rank + 3) for rank in range(len(GOODS))]
    picks = (draw.choices(GOODS, weights, k=draw.randint(1, 5)) for _ in range(count))
    return [list(dict.fromkeys(pick)) for pick in picks]


def person(k):
    family = LAST_NAMES[k // 12 % 10] + "son" * (k // 120)
    return f"{FIRST_NAMES[k % 12]} {family}"


def code(item):
    return str(1000 + 137 * GOODS.index(item))


# Each field is a function of the basket's number, the line's number and its item.
FIELDS = {
    "n": lambda k, line, item: k + 1,
    "gaps": lambda k, line, item: 536365 + 3 * k + k % 2,
    "so": lambda k, line, item: f"SO-{7000 + k}",
    "hash": lambda k, line, item: f"{(k + 1) * 2654435761 % 16**8:08x}z9",
    "who": lambda k, line, item: person(k),
    "buyer": lambda k, line, item: person(k * 7 % 5),
    "member": lambda k, line, item: 17000 + k * 7 % 5,
    "day": lambda k, line, item: f"2024-{k // 84 % 12 + 1:02}-{k // 3 % 28 + 1:02}",
    "tag": lambda k, line, item: f"{k // 3 % 28 + 1:02}.{k // 84 % 12 + 1:02}.2024",
    "stamp": lambda k, line, item: f"2024-03-{k // 60 + 1:02} 09:{k % 60:02}:00",
    "line": lambda k, line, item: line + 1,
    "row": lambda k, line, item: 10 * k + line,
    "item": lambda k, line, item: item,
    "code": lambda k, line, item: code(item),
    "aisle": lambda k, line, item: ["Dairy", "Pantry", "Drinks"][GOODS.index(item) % 3],
    "qty": lambda k, line, item: (k + line) % 3 + 1,
    "price": lambda k, line, item: f"{GOODS.index(item) % 7 + 0.95:.2f}",
    "preis": lambda k, line, item: f"{GOODS.index(item) % 7 + 0.95:.2f} €".replace(".", ","),
    "shop": lambda k, line, item: ["North", "South"][k // 2 % 2],
    "paid": lambda k, line, item: ["cash", "card", "card"][k % 3],
    "memo": lambda k, line, item: "gift, wrap it" if (k + line) % 7 == 0 else "",
    "one": lambda k, line, item: 1,
}

# A header, or None, and the fields under it.
ORDER_LINES = [
    ("order_id,date,product,quantity,price", "n day item qty price"),
    (
        "Row ID,Order ID,Order Date,Customer Name,Category,Product Name,Sales",
        "row so day buyer aisle item price",
    ),
    ("order-id\tpurchase-date\tsku\tproduct-name\tquantity-purchased", "hash stamp code item qty"),
    (
        "BillNo;Itemname;Quantity;Date;Price;CustomerID;Country",
        "gaps item qty tag preis member shop",
    ),
    ("Transaction,Item,date_time,period_day", "n item stamp shop"),
    ("Receipt number,Item,Category,Store,Comment", "so item aisle shop memo"),
    ("Belegnummer;Datum;Artikel;Menge;Einzelpreis", "gaps tag item qty preis"),
    ("N° commande;Désignation;Qté;Prix", "so item qty preis"),
    ("Bonnr;Omschrijving;Aantal;Prijs", "gaps item qty preis"),
    ("Fiş No;Ürün;Adet", "gaps item qty"),
    ("Kvitto,Vara,Antal,Butik", "gaps item qty shop"),
    ("Paragon;Towar;Kategoria;Cena", "so item aisle preis"),
    ("订单号,下单时间,商品名称,数量,单价", "gaps stamp item qty price"),
    ("영수증,품목,결제", "gaps item paid"),
    ("رقم الفاتورة,الصنف", "n item"),
    ("Απόδειξη,Προϊόν,Γραμμή", "so item line"),
    ("pelanggan,menu", "who item"),
    ("actor,genre", "who item"),
    ("drug,prescription", "item so"),
    ("item,transaction", "item n"),
    ("user_id,item_id,rating,timestamp", "n code qty day"),
    ("SalesOrderID,SalesOrderDetailID,OrderQty,ProductID,UnitPrice", "gaps row qty code price"),
    ("patient_id,diagnosis", "hash item"),
    ("Date,Product", "stamp item"),
    ("Customer,Item,Bought", "who item one"),
    ("TID,Item,Value", "n item one"),
    ("a,b", "gaps item"),
    ("V1,V2", "gaps item"),
    ("col1,col2,col3", "gaps item qty"),
    ("x,y", "n code"),
    (None, "gaps item"),
    (None, "who item"),
    (None, "item gaps"),
    (None, "n code"),
    (None, "so item qty"),
    (None, "gaps code qty price"),
    (None, "day so item aisle qty price"),
    (None, "row n item"),
]
# The fields before the items, and what joins the items in one cell, if anything does.
ONE_A_ROW = [
    ("Order,Customer,Date,Products", "so buyer day", ", "),
    ("Zeitstempel,Was kaufen Sie?", "stamp", ";"),
    ("id,payment,basket", "n paid", "|"),
    ("Respondent,Age,Favourites", "who qty", "; "),
    ("Kund,Varor", "who", " | "),
    ("lista", "", ","),
    ("Bon,Datum,Pos 1,Pos 2,Pos 3,Pos 4,Pos 5", "gaps tag", None),
    ("Store,Product A,Product B,Product C,Product D,Product E", "shop", None),
    ("Uno,Dos,Tres,Cuatro,Cinco", "", None),
    ("ID,Item,Item,Item,Item,Item", "n", None),
    ("TID,Items", "so", None),
    (None, "", None),
    (None, "n", None),
    (None, "hash", None),
    (None, "stamp", None),
    (None, "day", None),
    (None, "who", None),
    (None, "n day", None),
    (None, "gaps", ";"),
]
# The fields before the marks, and the marks.
ONE_HOT = [
    ("", "", "1", "0"),
    ("Kunde", "who", "x", ""),
    ("Timestamp", "stamp", "Yes", "No"),
    ("Bon,Datum", "gaps day", "1", ""),
    ("Kvitto", "gaps", "2", "0"),
    ("nr", "n", "TRUE", "FALSE"),
    ("Gäst", "who", "Ja", "Nej"),
    ("Ankieta", "n", "tak", "nie"),
    ("id", "so", "t", "?"),
    (" ", "n", "1.0", "0.0"),
]


def _cells(fields, k, line=0, item=GOODS[0]):
    return [FIELDS[field](k, line, item) for field in fields.split()]


def _saved(header, rows):
    sep = next((mark for mark in "\t;" if mark in (header or "")), ",")
    text = io.StringIO()
    csv.writer(text, delimiter=sep, lineterminator="\n").writerows(rows)
    return header, text.getvalue().splitlines()


def exports(baskets):
    """Each export's name, header, lines, and the baskets that it holds."""
    numbered = list(enumerate(baskets))
    for header, fields in ORDER_LINES:
        rows = [_cells(fields, k, *line) for k, basket in numbered for line in enumerate(basket)]
        held = baskets if "item" in fields else [list(map(code, basket)) for basket in baskets]
        yield f"lines: {header or fields}", *_saved(header, rows), held
    for header, fields, joiner in ONE_A_ROW:
        width = header.count(",") + 1 if header else 0
        rows = [_cells(fields, k) + ([joiner.join(b)] if joiner else b) for k, b in numbered]
        rows = [row + [""] * (width - len(row)) for row in rows]
        yield f"rows: {header or fields}", *_saved(header, rows), baskets
    for names, fields, yes, no in ONE_HOT:
        rows = [
            _cells(fields, k) + [yes if item in b else no for item in GOODS] for k, b in numbered
        ]
        header = ",".join([*filter(None, [names]), *GOODS])
        yield f"marks: {names} {yes}", *_saved(header, rows), baskets
