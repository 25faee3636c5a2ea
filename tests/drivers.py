"""Fictional drink-driving judgments and lending disputes, whose figures are known."""

from legalretrieve import Case

COURT = "云岭市青禾区人民法院"
DRINKING = "被告人醉酒后驾驶小型轿车在道路上行驶，被民警查获，血液中酒精含量为150mg/100ml。"
LENDING = "被告向原告借款并出具借条，到期后未归还借款。"
# Blood alcohol, months, whether on probation, and a circumstance that keeps each out of a series.
DRIVERS = [
    (90, 1, True, "其从婚宴返回，途经收费站，主动摇下车窗配合检查。"),
    (120, 1, True, "其凌晨送同事回宿舍，在学校门口掉头，后来自首。"),
    (140, 2, False, "其参加生日聚会，闯过红灯，车辆没有年检，保险也已过期。"),
    (160, 3, False, "其与客户吃完烧烤，逆向驶入隧道，被巡逻摩托拦停。"),
    (210, 4, False, "其在高速公路服务区睡着，堵住加油通道，拒绝下车。"),
    (260, 5, False, "其没有驾照，载着六名乘客冲撞路障，弃车翻墙逃跑。"),
]
AWARDS = [
    (1000, "用于购买化肥种子，约定秋收以后结清。"),
    (2000, "用于孩子上学，通过微信分三笔转账。"),
    (3000, "用于装修饭馆，由表哥在场见证现金交付。"),
    (4000, "用于修理渔船，承诺休渔期结束就还。"),
    (None, "声称母亲住院，但是银行流水查不到任何记录。"),
]


def _driver(n, alcohol, months, probation, story):
    text = (
        f"{COURT}\n刑事判决书\n（2021）云0199刑初{n}号\n被告人甲某，男。本案现已审理终结。\n"
        f"经审理查明，{DRINKING.replace('150', str(alcohol))}{story}\n"
        "本院认为，被告人醉酒驾驶机动车，已构成危险驾驶罪。依照《中华人民共和国刑法》第一百三十三条之规定，判决如下：\n"
        f"被告人甲某犯危险驾驶罪，判处拘役{months}个月，{'缓刑六个月，' * probation}并处罚金{months}000元。"
    )
    return Case(f"driver{n}", text, f"<b>甲某{n}</b>案（虚构）", {"date": f"2021-0{n}-01"})


def _loan(n, award, story, id=None):
    order = f"被告偿还原告借款{award}元。" if award else "驳回原告的诉讼请求。"
    text = (
        f"{COURT}\n民事判决书\n（2021）云0199民初{n}号\n原告丙某与被告丁某民间借贷纠纷一案，本案现已审理终结。\n"
        f"经审理查明，{LENDING}借款{story}\n本院认为，借贷关系应凭证据认定。判决如下：\n{order}"
    )
    return Case(id or f"loan{n}", text, metadata={"date": "2021-01-15"})


_BELOW = f"{COURT}（2021）云0199民初4号民事判决"
CASES = [
    *(_driver(n, *row) for n, row in enumerate(DRIVERS, 1)),
    *(_loan(n, *row) for n, row in enumerate(AWARDS, 1)),
    _loan(11, *AWARDS[0], id="series"),
    Case(
        "appeal",
        f"云岭市中级人民法院\n民事判决书\n（2021）云01民终9号\n上诉人丁某因与被上诉人丙某民间借贷纠纷一案，不服{_BELOW}，"
        f"向本院提起上诉。本案现已审理终结。\n本院查明，{LENDING}\n本院认为，借条系伪造。判决如下：\n一、撤销{_BELOW}；\n二、驳回丙某的诉讼请求。",
        metadata={"date": "2021-09-01"},
    ),
    Case("note", f"民间借贷纠纷咨询记录。{LENDING}尚未起诉。"),
    Case(
        "rent", "The tenant gave\nwritten notice, e.g. by Mr. Ash, of the leak. The landlord made no repair."
    ),
]
